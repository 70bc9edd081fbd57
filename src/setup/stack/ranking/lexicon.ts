import { overLimit } from '../../../../protocol/json-size.js';
import { SetupError } from '../../../system/setup-error.js';
import { type Skill, UNKNOWN } from '../skill.js';
import { type Posted, Postings } from './postings.js';
import { termsOfWord, wordsOf } from './terms.js';

/** What one mention is worth. A description states its subject in its first words. */
const MENTION = { name: 25, opening: 14, description: 10, label: 7 };
const OPENING_WORDS = 8;
const LOWER_CASE_A = 97;
const MAX_WORDS = 200_000;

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

interface Usage extends Posted {
  term: string;
  names: number;
  capitalised: number;
  lowerCase: number;
}

/** Learns the vocabulary from the catalog alone. This is most of a recommendation's time. */
export function buildLexicon(skills: readonly Skill[]): Lexicon {
  const usageOf = memoize((term): Usage => ({ term, holders: 0, names: 0, capitalised: 0, lowerCase: 0, latest: 0 }));
  const usagesOf = memoize((word) => termsOfWord(word).map(usageOf));
  let vocabulary = 0;
  const lookUp = memoize((word) => {
    vocabulary += 1;
    if (vocabulary > MAX_WORDS)
      throw new SetupError(`cannot rank the catalog: ${overLimit(MAX_WORDS, 'different words')}`);
    return { usages: usagesOf(word.toLowerCase()), isLower: word.charCodeAt(0) >= LOWER_CASE_A };
  });
  const scan = (text: string): ReturnType<typeof lookUp>[] => wordsOf(text).map(lookUp);
  const distinctIn = (text: string): Usage[] => {
    const found = new Set<Usage>();
    scan(text).forEach(({ usages }) => void usages.forEach(found.add, found));
    return [...found];
  };
  const labelled = memoize(distinctIn);
  const postings = new Postings();

  function enter(skill: Skill, index: number): Entry {
    const words = scan(stated(skill.description));
    for (let position = 0; position < words.length; position++) {
      const { usages, isLower } = words[position] as (typeof words)[number];
      for (let at = 0; at < usages.length; at++) {
        const usage = usages[at] as Usage;
        postings.add(usage, index, position < OPENING_WORDS ? MENTION.opening : MENTION.description);
        if (isLower) usage.lowerCase++;
        else if (position > 0) usage.capitalised++;
      }
    }
    for (const usage of labelled(labelsOf(skill))) postings.add(usage, index, MENTION.label);
    const name = distinctIn(skill.id).map((usage) => {
      postings.add(usage, index, MENTION.name);
      usage.names++;
      return usage.term;
    });
    return { skill, name, index };
  }

  const rarity = memoize((term) => {
    const share = (skills.length + 1) / (usageOf(term).holders + 0.5);
    return Math.max(1, Math.round((100 * Math.log(1 + share)) / Math.log(3 + 2 * skills.length)));
  });
  return {
    entries: skills.map(enter),
    strengths: memoize((term) => postings.strengths(usageOf(term), skills.length)),
    isKnown: (term) => usageOf(term).holders > 0,
    termsOf: ({ skill }) =>
      distinctIn(`${skill.id} ${stated(skill.description)} ${labelsOf(skill)}`).map(({ term }) => term),
    rarity,
    weight: memoize((term) => {
      const { names, holders } = usageOf(term);
      const percentInNames = (100 * names + 20) / (holders + 1);
      return Math.max(1, Math.round((rarity(term) * (70 + 0.75 * Math.min(40, percentInNames))) / 100));
    }),
    isProduct: (term) => usageOf(term).capitalised > 3 * usageOf(term).lowerCase,
  };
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
