import { sum } from '../../../tasks/learning/statistics.js';
import { compareText } from '../skill.js';
import type { Entry, Lexicon } from './lexicon.js';
import { hasTerm, matchAll, matchesOf, type Query, type QueryTerm, queryTerm, strengthOf, weighted } from './query.js';
import { termsOf } from './terms.js';

/** The most that each factor adds or takes away. */
const POINTS = { goal: 600, project: 600, peers: 200, strayName: 200, nameWord: 50, general: 60 };
/** The percentage of its match that a skill keeps when it is named after a product that the project does not use. */
const OTHER_PRODUCT = 80;
/** Of a goal's matches. The rest are too weak for the other factors to lift them. */
const CONSIDERED = 150;
const PEERS = 12;
const PEER_TERMS = 16;
/** The share of a goal that a skill must speak of, by how much else points to it. */
const COVERAGE = { alone: 60, inItsName: 35, inTwoWords: 40, backed: 15, backedWithUnknownWord: 35 };
/** In a large catalog nearly every word is in some skill's name. Below this size that is no chance. */
const SMALL_CATALOG = 100;
/** The `project` factor from which the rest of the profile backs a partial match. */
const BACKING = 300;
/** Words in a name that say "this is the general guide to the subject", not what the subject is. */
const ROLE_WORDS = new Set(
  termsOf(`pattern best practice expert specialist pro guide guideline engineer architect advanced master principle
    implementation management`),
);

/** Whole numbers that add up to the score. */
export interface Factors {
  /** How strongly the skill speaks of the goal. */
  goal: number;
  /** How well it fits the whole profile, against the skill that fits best. */
  project: number;
  /** How typical it is of the best matches for this goal. */
  peers: number;
  /** Whether its name is short and about nothing else. */
  name: number;
}

export interface Candidate {
  entry: Entry;
  /** The percentage of the goal's words, by weight, that the skill speaks of. */
  coverage: number;
  factors: Factors;
  score: number;
}

/** Scores skills for any goal of one project. The result is best first, and holds only skills that address the goal. */
export function rankerFor(lexicon: Lexicon, project: Query): (goal: Query) => Candidate[] {
  const mentioned = new Set(project.flatMap(({ term, related }) => [term, ...related]));
  const isStray = (term: string): boolean => !mentioned.has(term) && !ROLE_WORDS.has(term);
  const isOtherProduct = (term: string): boolean => lexicon.isProduct(term) && isStray(term);
  const kept = lexicon.entries.map(({ name }) => (name.some(isOtherProduct) ? OTHER_PRODUCT : 100));
  const projectFit = matchAll(lexicon, project).map((match, index) => match * (kept[index] ?? 0));
  const bestFit = largest(projectFit);

  return (goal) => {
    const perfect = weighted(goal, () => 100 * 100);
    const matches = matchesOf(lexicon, goal).map(({ entry, match }) => {
      const own = share(POINTS.goal, match * (kept[entry.index] ?? 0), perfect);
      const whole = share(POINTS.project, projectFit[entry.index] ?? 0, bestFit);
      return { entry, goal: own, project: whole, score: own + whole };
    });
    const subject = sharedTerms(lexicon, matches.sort(byScore).slice(0, PEERS));
    const typicality = matchAll(lexicon, subject);
    const mostTypical = largest(matches.map(({ entry }) => typicality[entry.index] ?? 0));
    return matches
      .slice(0, CONSIDERED)
      .filter((match) => addresses(lexicon, match.entry, goal, match.project >= BACKING ? project : []))
      .map(({ entry, ...match }): Candidate => {
        const peers = share(POINTS.peers, typicality[entry.index] ?? 0, mostTypical);
        const stray = entry.name.filter((word) => isStray(word) && !subject.some(({ term }) => term === word));
        const factors = { goal: match.goal, project: match.project, peers, name: nameFactor(lexicon, entry, stray) };
        return { entry, coverage: coverageOf(entry, goal), factors, score: match.score + peers + factors.name };
      })
      .sort(byScore);
  };
}

export function share(points: number, part: number, whole: number): number {
  return whole === 0 ? 0 : Math.round((points * part) / whole);
}

export function byScore(a: { entry: Entry; score: number }, b: { entry: Entry; score: number }): number {
  return b.score - a.score || compareText(a.entry.skill.id, b.entry.skill.id);
}

/** A word of the same subject counts half. */
function coverageOf(entry: Entry, goal: Query): number {
  const spoken = (each: QueryTerm): number => (hasTerm(entry, each) ? 2 : Math.min(1, strengthOf(entry, each)));
  return share(
    100,
    weighted(goal, spoken),
    weighted(goal, () => 2),
  );
}

/** One shared word is often chance, so a partial match needs the rest of the profile behind it. */
function addresses(lexicon: Lexicon, entry: Entry, goal: Query, project: Query): boolean {
  const coverage = coverageOf(entry, goal);
  if (coverage >= COVERAGE.alone) return true;
  const spoken = goal.filter((each) => hasTerm(entry, each));
  if (coverage >= COVERAGE.inTwoWords && spoken.length >= 2) return true;
  const isNamed = coverage >= COVERAGE.inItsName && spoken.some(({ term }) => entry.name.includes(term));
  if (isNamed && lexicon.entries.length < SMALL_CATALOG) return true;
  const hasUnknownWord = goal.some(({ term, related }) => !lexicon.isKnown(term) && related.length === 0);
  if (coverage < (hasUnknownWord ? COVERAGE.backedWithUnknownWord : COVERAGE.backed)) return false;
  const others = project.filter((each) => !goal.some(({ term }) => term === each.term));
  return others.filter((each) => strengthOf(entry, each) > 0).length >= 2;
}

/** The vocabulary that the best matches have in common: what the goal's subject is called in this catalog. */
function sharedTerms(lexicon: Lexicon, peers: readonly { entry: Entry; score: number }[]): Query {
  const uses = new Map<string, number[]>();
  for (const { entry, score } of peers) {
    for (const term of lexicon.termsOf(entry)) {
      uses.set(term, [...(uses.get(term) ?? []), (lexicon.strengths(term)[entry.index] ?? 0) * score]);
    }
  }
  return [...uses]
    .filter(([, each]) => each.length > 1)
    .map(([term, each]) => ({ term, weight: sum(each) * lexicon.weight(term) }))
    .sort((a, b) => b.weight - a.weight || compareText(a.term, b.term))
    .slice(0, PEER_TERMS)
    .map(({ term, weight }) => queryTerm(lexicon, term, weight, []));
}

function nameFactor(lexicon: Lexicon, { name }: Entry, stray: readonly string[]): number {
  const subject = name.filter((term) => !ROLE_WORDS.has(term));
  const offSubject = share(POINTS.strayName, sum(stray.map(lexicon.rarity)), sum(subject.map(lexicon.rarity)));
  return (subject.length < name.length ? POINTS.general : 0) - offSubject - POINTS.nameWord * Math.min(name.length, 6);
}

function largest(values: Iterable<number>): number {
  return [...values].reduce((most, value) => Math.max(most, value), 0);
}
