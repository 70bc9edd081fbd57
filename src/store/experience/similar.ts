import { hash } from 'node:crypto';
import { redact } from '../../system/redaction/redact.js';
import type { Database } from '../database.js';
import { LITTLE_WORDS } from './matching/little-words.js';
import type { Experience, GoalScope } from './records.js';

const MAX_WORDS = 2000;
const QUERY_WORDS = 32;
const PAIRS = 16;
const ROWS_A_TERM = 40;
const CANDIDATES = 30;

type Query = Pick<GoalScope, 'repository' | 'goal'>;

export interface Neighbour extends Pick<Experience, 'id' | 'kind'> {
  /** The share of the two goals' words that they have in common, from 0 to 1. */
  similarity: number;
  /** The share of the query's words that the stored goal has. */
  coverage: number;
}

/**
 * Live experiences whose goals share words with this one, the most alike first. Ranking inside FTS5 would visit every
 * row that has a common word. So each term names only its newest rows, and a rare term's vote counts for more.
 */
export function similarGoals(db: Database, { repository, goal }: Query): Neighbour[] {
  const words = wordsOf(redact(goal));
  const rowsWith = db
    .prepare<[string], number>(
      `SELECT rowid FROM experience_terms WHERE experience_terms MATCH ? ORDER BY rowid DESC LIMIT ${ROWS_A_TERM}`,
    )
    .pluck();
  const votes = new Map<number, number>();
  for (const term of termsOf(repository, words, QUERY_WORDS)) {
    const keys = rowsWith.all(`"${term}"`);
    for (const key of keys) votes.set(key, (votes.get(key) ?? 0) + 1 / Math.sqrt(keys.length));
  }
  const read = db.prepare<[number, string], Pick<Experience, 'id' | 'kind' | 'goal'>>(
    'SELECT id, kind, goal FROM experiences WHERE key = ? AND repository = ?',
  );
  const wanted = new Set(words);
  return [...votes]
    .sort(([keyA, a], [keyB, b]) => b - a || keyB - keyA)
    .slice(0, CANDIDATES)
    .flatMap(([key]) => read.get(key, repository) ?? [])
    .map(({ id, kind, goal: other }) => ({ id, kind, ...overlap(wanted, new Set(wordsOf(other))) }))
    .sort((a, b) => b.similarity - a.similarity);
}

export function indexGoal(db: Database, key: number, { repository, goal }: Query): void {
  const terms = termsOf(repository, wordsOf(goal), MAX_WORDS).join(' ');
  db.prepare('INSERT INTO experience_terms (rowid, terms) VALUES (?, ?)').run(key, terms);
}

function wordsOf(goal: string): string[] {
  const words = goal.toLowerCase().match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  return words.filter((word) => !LITTLE_WORDS.has(word)).slice(0, MAX_WORDS);
}

/**
 * A term is a hash of the repository with a word or two, so no text reaches FTS5's query syntax and other repositories
 * cost nothing. Taking the lowest hashes picks much the same sample from two long goals that are alike.
 */
function termsOf(repository: string, words: readonly string[], maxWords: number): string[] {
  const lowest = (texts: readonly string[], count: number): string[] =>
    [...new Set(texts)]
      .map((text) => hash('sha1', `${repository}\n${text}`).slice(0, 12))
      .sort()
      .slice(0, count);
  const pairs = words.slice(1).map((word, index) => `${words[index]} ${word}`);
  return [...lowest(words, maxWords), ...lowest(pairs, PAIRS)];
}

function overlap(wanted: Set<string>, found: Set<string>): Pick<Neighbour, 'similarity' | 'coverage'> {
  const shared = [...wanted].filter((word) => found.has(word)).length;
  return { similarity: (2 * shared) / (wanted.size + found.size), coverage: shared / wanted.size };
}
