import { asObject } from '../../../protocol/json.js';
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
  const others = related.map(lexicon.strengths);
  const strengths = own.map((strength, index) => {
    const nearby = others.reduce((most, other) => Math.max(most, other[index] ?? 0), 0);
    return strength + Math.round(((100 - strength) * nearby * RELATED_STRENGTH) / 10_000);
  });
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

/** The skills that have any of a query's terms, or a related one. */
export function matchesOf(lexicon: Lexicon, query: Query): Entry[] {
  return lexicon.entries.filter(({ index }) => query.some(({ strengths }) => strengths[index] !== 0));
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

function textIn(value: unknown, depth = 0): string {
  if (typeof value === 'string') return value;
  if (typeof value !== 'object' || value === null || depth > 4) return '';
  return Object.values(value)
    .map((each) => textIn(each, depth + 1))
    .join(' ');
}
