import { type Skill, UNKNOWN } from '../skill.js';
import { termsOfWord, wordsOf } from './terms.js';

/** What one mention is worth. A description states its subject in its first words. */
const MENTION = { name: 25, opening: 14, description: 10, label: 7 };
const OPENING_WORDS = 8;
/** Mentions worth this much give half the full strength. */
const SATURATION = 12;
const LOWER_CASE_A = 97;

export interface Entry {
  skill: Skill;
  /** The terms of its ID. */
  name: string[];
  /** Its place in a list of strengths. */
  index: number;
}

export interface Lexicon {
  entries: Entry[];
  /** How much each skill is about a term, from 0 to 100. */
  strengths(term: string): Uint8Array;
  isKnown(term: string): boolean;
  termsOf(entry: Entry): string[];
  /** How much a term tells skills apart, from 1 to 100. One that no skill has counts 100. */
  rarity(term: string): number;
  /** Its rarity, less up to 30% for a filler word: one that skills mention but are not named after. */
  weight(term: string): number;
  /** Whether descriptions write the term as a proper noun, as they do a product's or a language's name. */
  isProduct(term: string): boolean;
}

interface Usage {
  term: string;
  /** The skills that have it, and what each one's mentions are worth. */
  holders: number[];
  worths: number[];
  names: number;
  capitalised: number;
  lowerCase: number;
}

type Lookup = (text: string) => Usage[];

/** Learns the vocabulary from the catalog alone. */
export function buildLexicon(skills: readonly Skill[]): Lexicon {
  const usageOf = memoize((term): Usage => ({ term, holders: [], worths: [], names: 0, capitalised: 0, lowerCase: 0 }));
  const usagesOf = memoize((word) => termsOfWord(word).map(usageOf));
  const distinctIn = memoize((text) => [...new Set(wordsOf(text).flatMap(usagesOf))]);
  const rarity = memoize((term) => {
    const share = (skills.length + 1) / (usageOf(term).holders.length + 0.5);
    return Math.max(1, Math.round((100 * Math.log(1 + share)) / Math.log(3 + 2 * skills.length)));
  });
  return {
    entries: skills.map((skill, index) => enter(skill, index, usagesOf, distinctIn)),
    strengths: memoize((term) => {
      const { holders, worths } = usageOf(term);
      const strengths = new Uint8Array(skills.length);
      worths.forEach((worth, at) => {
        strengths[holders[at] ?? 0] = Math.round((100 * worth) / (worth + SATURATION));
      });
      return strengths;
    }),
    isKnown: (term) => usageOf(term).holders.length > 0,
    termsOf: ({ skill }) =>
      distinctIn(`${skill.id} ${stated(skill.description)} ${labelsOf(skill)}`).map(({ term }) => term),
    rarity,
    weight: memoize((term) => {
      const { names, holders } = usageOf(term);
      const percentInNames = (100 * names + 20) / (holders.length + 1);
      return Math.max(1, Math.round((rarity(term) * (70 + 0.75 * Math.min(40, percentInNames))) / 100));
    }),
    isProduct: (term) => usageOf(term).capitalised > 3 * usageOf(term).lowerCase,
  };
}

function enter(skill: Skill, index: number, usagesOf: Lookup, distinctIn: Lookup): Entry {
  wordsOf(stated(skill.description)).forEach((word, position) => {
    usagesOf(word).forEach((usage) => {
      mention(usage, index, position < OPENING_WORDS ? MENTION.opening : MENTION.description);
      if (word.charCodeAt(0) >= LOWER_CASE_A) usage.lowerCase++;
      else if (position > 0) usage.capitalised++;
    });
  });
  for (const usage of distinctIn(labelsOf(skill))) mention(usage, index, MENTION.label);
  const name = distinctIn(skill.id).map((usage) => {
    mention(usage, index, MENTION.name);
    usage.names++;
    return usage.term;
  });
  return { skill, name, index };
}

function mention({ holders, worths }: Usage, index: number, worth: number): void {
  const last = holders.length - 1;
  if (last >= 0 && holders[last] === index) {
    worths[last] = (worths[last] ?? 0) + worth;
  } else {
    holders.push(index);
    worths.push(worth);
  }
}

function labelsOf({ tags, category }: Skill): string {
  return `${tags.join(' ')} ${stated(category)}`;
}

function stated(text: string): string {
  return text === UNKNOWN ? '' : text;
}

function memoize<Value>(compute: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, Value>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined) {
      value = compute(key);
      known.set(key, value);
    }
    return value;
  };
}
