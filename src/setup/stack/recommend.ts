import type { Catalog } from './catalog/catalog.js';
import { objectionTo, stackProblems, withDependencies } from './policy.js';
import { rankerFor } from './ranking/candidates.js';
import { type Choice, type CoverRules, coverGoals, type Goal, isWorthAdding } from './ranking/cover.js';
import { buildLexicon } from './ranking/lexicon.js';
import { profileQuery, textQuery } from './ranking/query.js';
import type { Profile } from './schemas.js';
import { type SkillSummary, summarize, totalTokens, UNKNOWN } from './skill.js';

const DISCOVERIES_A_GOAL = 3;

export interface Recommended extends SkillSummary {
  goals: string[];
  /** Null, with no factors, for a skill that is there only because another requires it. */
  score: number | null;
  factors: Partial<Choice['factors']>;
  required_by: string[];
}

export interface Recommendation {
  catalog: string;
  recommended: Recommended[];
  /** Relevant, but of a risk that the catalog does not know and the policy does not allow. */
  discovery: (SkillSummary & { goal: string; score: number; unknown: string[] })[];
  uncovered_goals: string[];
  uncovered_optional_goals: string[];
  /** By uncovered goal. */
  reasons: Record<string, string>;
  tokens_per_request: number;
}

/** The smallest stack for a profile. Pure: the same catalog and profile give the same result. */
export function recommend(catalog: Catalog, profile: Profile): Recommendation {
  const lexicon = buildLexicon(catalog.skills);
  const rules = { project: profileQuery(lexicon, profile), policy: profile, catalog: catalog.byId };
  const rank = rankerFor(lexicon, rules.project);
  const goals = [...new Set([...profile.goals, ...profile.optional_goals])].map(
    (text): Goal => ({ text, optional: !profile.goals.includes(text), candidates: rank(textQuery(lexicon, text)) }),
  );
  const choices = coverGoals(goals, rules);
  const uncovered = goals.filter((goal) => !choices.some((choice) => choice.goals.includes(goal)));
  return {
    catalog: catalog.digest,
    recommended: listStack(choices),
    discovery: discoveries(goals, choices, rules),
    uncovered_goals: uncovered.filter(({ optional }) => !optional).map(({ text }) => text),
    uncovered_optional_goals: uncovered.filter(({ optional }) => optional).map(({ text }) => text),
    reasons: Object.fromEntries(uncovered.map((goal) => [goal.text, whyUncovered(goal, choices, rules)])),
    tokens_per_request: totalTokens(choices.flatMap(({ adds }) => adds)),
  };
}

function listStack(choices: readonly Choice[]): Recommended[] {
  const stack = choices.flatMap(({ adds }) => adds);
  return stack.map((skill) => {
    const choice = choices.find(({ entry }) => entry.skill === skill);
    return {
      ...summarize(skill),
      goals: choice?.goals.map(({ text }) => text) ?? [],
      score: choice?.score ?? null,
      factors: choice?.factors ?? {},
      required_by: stack.filter(({ requires }) => requires.includes(skill.id)).map(({ id }) => id),
    };
  });
}

function discoveries(goals: Goal[], choices: Choice[], { policy }: CoverRules): Recommendation['discovery'] {
  if (policy.allowed_risk.includes(UNKNOWN)) return [];
  const onlyUnknown = { ...policy, allowed_risk: [UNKNOWN] };
  const found = goals.flatMap((goal) => {
    const bar = Math.max(choices[0]?.merit ?? 0, goal.candidates[0]?.score ?? 0);
    return goal.candidates
      .filter((each) => !objectionTo(each.entry.skill, onlyUnknown) && isWorthAdding(each, goal, bar))
      .slice(0, DISCOVERIES_A_GOAL)
      .map(({ entry, score }) => ({ ...summarize(entry.skill), goal: goal.text, score, unknown: ['risk'] }));
  });
  return found.filter(({ id }, index) => found.findIndex((other) => other.id === id) === index);
}

function whyUncovered(goal: Goal, choices: readonly Choice[], { policy, catalog }: CoverRules): string {
  const best = goal.candidates[0]?.entry.skill;
  if (!best) return 'no skill addresses it';
  const stack = choices.flatMap(({ adds }) => adds);
  if (stack.includes(best)) return `${best.id} covers only a part of it`;
  const [problem] = stackProblems([...new Set([...stack, ...withDependencies(best, catalog)])], policy);
  return problem ?? 'no skill matches it well enough to be worth its tokens';
}
