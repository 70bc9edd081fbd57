import { asObject } from '../../../../protocol/json.js';
import type { Profile } from '../schemas.js';
import type { Entry, Lexicon } from './lexicon.js';
import { relatedTerms } from './related.js';
import { termsOf } from './terms.js';

/** How much each part of a profile says about the skills that it needs. */
const EMPHASIS = { goals: 10, optionalGoals: 5, frameworks: 5, intent: 4, other: 3 };
/** The percentage of a term's strength that a word of the same subject can supply. */
const RELATED_STRENGTH = 85;

export interface QueryTerm {
  term: string;
  weight: number;
  related: readonly string[];
  /** By skill: the strength of the term itself, and with what related words add. */
  own: Uint8Array;
  strengths: Uint8Array;
}
export type Query = readonly QueryTerm[];

export function textQuery(lexicon: Lexicon, text: string): Query {
  return termsOf(text).map((term) => queryTerm(lexicon, term, lexicon.weight(term), relatedTerms(term)));
}

export function queryTerm(lexicon: Lexicon, term: string, weight: number, related: readonly string[]): QueryTerm {
  const own = lexicon.strengths(term);
  if (related.length === 0) return { term, weight, related, own, strengths: own };
  const strengths = own.slice();
  for (const other of related) supplement(strengths, own, lexicon.strengths(other));
  return { term, weight, related, own, strengths };
}

/** All that a profile says, as one query. */
export function profileQuery(lexicon: Lexicon, profile: Profile): Query {
  const { frameworks, languages, ...facts } = asObject(profile.profile) ?? { text: profile.profile };
  const parts = [
    [profile.goals, EMPHASIS.goals],
    [profile.optional_goals, EMPHASIS.optionalGoals],
    [frameworks, EMPHASIS.frameworks],
    [profile.intent, EMPHASIS.intent],
    [languages, EMPHASIS.other],
    [facts, EMPHASIS.other],
  ] as const;
  const merged = new Map<string, QueryTerm>();
  for (const [part, emphasis] of parts) {
    for (const each of textQuery(lexicon, textIn(part))) {
      merged.set(each.term, { ...each, weight: (merged.get(each.term)?.weight ?? 0) + each.weight * emphasis });
    }
  }
  return [...merged.values()];
}

/** `matchOf` for every skill, by its index. */
export function matchAll(lexicon: Lexicon, query: Query): Float64Array {
  const sums = new Float64Array(lexicon.entries.length);
  for (const { weight, strengths } of query) addTimes(sums, strengths, weight);
  return sums;
}

/** The skills that have any of a query's terms, or a related one. */
export function matchesOf(lexicon: Lexicon, query: Query): { entry: Entry; match: number }[] {
  const sums = matchAll(lexicon, query);
  return lexicon.entries
    .filter(({ index }) => sums[index] !== 0)
    .map((entry) => ({ entry, match: sums[entry.index] ?? 0 }));
}

/** From 0 to 100. */
export function strengthOf({ index }: Entry, { strengths }: QueryTerm): number {
  return strengths[index] ?? 0;
}

export function hasTerm({ index }: Entry, { own }: QueryTerm): boolean {
  return own[index] !== 0;
}

/** The sum over a query of each term's weight times its value. */
export function weighted(query: Query, value: (term: QueryTerm) => number): number {
  return query.reduce((sum, term) => sum + term.weight * value(term), 0);
}

export function matchOf(entry: Entry, query: Query): number {
  return query.reduce((sum, term) => sum + term.weight * strengthOf(entry, term), 0);
}

function addTimes(sums: Float64Array, strengths: Uint8Array, weight: number): void {
  for (let index = 0; index < sums.length; index++) sums[index] = (sums[index] ?? 0) + weight * (strengths[index] ?? 0);
}

function supplement(strengths: Uint8Array, own: Uint8Array, nearby: Uint8Array): void {
  for (let index = 0; index < own.length; index++) {
    if (nearby[index] === 0) continue;
    const base = own[index] ?? 0;
    const raised = base + Math.round(((100 - base) * (nearby[index] ?? 0) * RELATED_STRENGTH) / 10_000);
    strengths[index] = Math.max(strengths[index] ?? 0, raised);
  }
}

function textIn(value: unknown, depth = 0): string {
  if (typeof value === 'string') return value;
  if (typeof value !== 'object' || value === null || depth > 4) return '';
  return Object.values(value)
    .map((each) => textIn(each, depth + 1))
    .join(' ');
}
