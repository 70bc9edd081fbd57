import { type SkillsById, stackProblems, withDependencies } from '../policy.js';
import type { SkillRules } from '../schemas.js';
import { type Skill, totalTokens } from '../skill.js';
import { byScore, type Candidate, type Factors, share } from './candidates.js';
import { matchOf, type Query, strengthOf, weighted } from './query.js';

/** The best few allowed candidates of a goal are weighed against the stack. */
const OFFERS = 12;
const OVERLAP_POINTS = 100;
/** Points for ten tokens a request. The dearer rates are tried when a budget leaves goals uncovered. */
const TOKEN_RATES = [1, 30, 300];
/** A skill covers a further goal when it speaks of this share of it, and scores this percentage of the best. */
const FURTHER_GOAL = { coverage: 75, score: 90 };
/** One that plainly covers a further required goal saves a whole skill, so it may score lower, and earns points. */
const SAVED_SKILL = { score: 70, points: 250 };
/** A skill that scores below this percentage of the first choice is about something else. */
const RELEVANT = 52;
/** The `goal` factor of a skill that is plainly about the goal. */
const PLAIN_MATCH = 300;
/** The `name` factor of one that is about little else. Only such a skill is added for an optional goal. */
const PLAIN_NAME = -150;

export interface Goal {
  text: string;
  optional: boolean;
  candidates: readonly Candidate[];
}

export interface Choice extends Candidate {
  factors: Factors & { further_goals: number; overlap: number; token_cost: number };
  /** The score before the rest of the stack is considered. */
  merit: number;
  goals: Goal[];
  /** The skill and the dependencies that no earlier choice has brought. */
  adds: Skill[];
}

export interface CoverRules {
  project: Query;
  policy: SkillRules;
  catalog: SkillsById;
}

/** Greedy: takes the best skill for any open goal until none is worth adding. Optional goals come last. */
export function coverGoals(goals: readonly Goal[], rules: CoverRules): Choice[] {
  const rates = rules.policy.token_budget === undefined ? TOKEN_RATES.slice(0, 1) : TOKEN_RATES;
  const required = (choices: Choice[]): number => choices.flatMap((c) => c.goals).filter((g) => !g.optional).length;
  return rates.map((rate) => coverAt(rate, goals, rules)).reduce((a, b) => (required(b) > required(a) ? b : a));
}

/** Whether a skill is worth its tokens beside a first choice with this score. */
export function isWorthAdding(candidate: Candidate, goal: Goal, firstScore: number): boolean {
  const { score, factors } = candidate;
  const isPlain = isPlainMatch(candidate);
  const isRelevant = score > 0 && score * 100 >= firstScore * RELEVANT;
  return goal.optional ? isPlain && isRelevant && factors.name >= PLAIN_NAME : isPlain || isRelevant;
}

function coverAt(rate: number, goals: readonly Goal[], rules: CoverRules): Choice[] {
  const choices: Choice[] = [];
  let open = goals;
  for (;;) {
    const offers = new Map(open.map((goal) => [goal, offersFor(goal, open, choices, rate, rules)]));
    const [best] = [...offers.values()]
      .flatMap((each) => each.slice(0, 1))
      .sort((a, b) => Number(a.goals[0]?.optional) - Number(b.goals[0]?.optional) || byScore(a, b));
    if (!best) return choices;
    best.goals = open.filter((goal) => best.goals.includes(goal) || alsoCovers(best, goal, offers.get(goal) ?? []));
    open = open.filter((goal) => !best.goals.includes(goal));
    choices.push(best);
  }
}

function offersFor(
  goal: Goal,
  open: readonly Goal[],
  choices: readonly Choice[],
  rate: number,
  rules: CoverRules,
): Choice[] {
  const stack = choices.flatMap(({ adds }) => adds);
  const firstScore = choices[0]?.merit ?? 0;
  const offerOf = (candidate: Candidate): Choice[] => {
    const { entry } = candidate;
    if (choices.some((choice) => choice.entry === entry) || !isWorthAdding(candidate, goal, firstScore)) return [];
    const overlap = 0 - overlapOf(candidate, choices, rules.project);
    if (!isWorthAdding({ ...candidate, score: candidate.score + overlap }, goal, firstScore)) return [];
    const adds = withDependencies(entry.skill, rules.catalog).filter((skill) => !stack.includes(skill));
    if (stackProblems([...stack, ...adds], rules.policy).length > 0) return [];
    const further = open.filter((other) => other !== goal && savesSkill(candidate, other));
    const saved = further.length * SAVED_SKILL.points;
    const cost = 0 - share(rate, totalTokens(adds), 10);
    const factors = { ...candidate.factors, further_goals: saved, overlap, token_cost: cost };
    const score = candidate.score + saved + overlap + cost;
    return [{ ...candidate, factors, score, merit: candidate.score, goals: [goal, ...further], adds }];
  };
  const offers: Choice[] = [];
  for (const candidate of goal.candidates) if (offers.length < OFFERS) offers.push(...offerOf(candidate));
  return offers.sort(byScore);
}

function isPlainMatch({ coverage, factors }: Candidate): boolean {
  return coverage === 100 && factors.goal >= PLAIN_MATCH;
}

function savesSkill(candidate: Candidate, { optional, candidates }: Goal): boolean {
  if (optional || !isPlainMatch(candidate)) return false;
  const own = candidates.find(({ entry }) => entry === candidate.entry);
  return own !== undefined && isPlainMatch(own) && own.score * 100 >= (candidates[0]?.score ?? 0) * SAVED_SKILL.score;
}

function alsoCovers({ entry }: Choice, goal: Goal, offers: readonly Choice[]): boolean {
  const own = goal.candidates.find((candidate) => candidate.entry === entry);
  if (!own || own.coverage < FURTHER_GOAL.coverage) return false;
  return goal.optional || own.score * 100 >= (offers[0]?.score ?? 0) * FURTHER_GOAL.score;
}

/** How much of what the skill offers this project the stack has already. */
function overlapOf({ entry }: Candidate, choices: readonly Choice[], project: Query): number {
  if (choices.length === 0) return 0;
  const repeated = weighted(project, (term) =>
    Math.min(strengthOf(entry, term), Math.max(...choices.map((choice) => strengthOf(choice.entry, term)))),
  );
  return share(OVERLAP_POINTS, repeated, matchOf(entry, project));
}
