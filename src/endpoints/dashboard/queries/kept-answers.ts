import { createRecent, type Recent, recall, remember } from '../../../controller/recent.js';
import type { Database } from '../../../store/database.js';
import { BLOCK_SIZE, blockVersions, type RunRange } from '../../../store/run-blocks.js';

const KEPT_QUESTIONS = 16;
/** How far its inputs may move before an estimate is worked out again, and how long it lasts if they do not. */
const ESTIMATE = { drift: 0.01, lifeMs: 600_000 };

const keptByStore = new WeakMap<Database, Recent<Map<string, unknown>>>();

export interface Sum<Part> {
  /** All that the answer depends on, besides the store. */
  question: unknown[];
  partOf(runs: RunRange): Part;
  /** It must change neither part, since both are kept. */
  add(earlier: Part, later: Part): Part;
}

/**
 * An exact answer over all runs. It is kept as a tree of sums over blocks of runs, so after a write only the block that
 * changed is read again, and only the sums above it are added again.
 */
export function sumOverRuns<Part>(db: Database, { question, partOf, add }: Sum<Part>): Part {
  const versions = blockVersions(db);
  if (versions === undefined) return partOf({ from: 0, to: Number.MAX_SAFE_INTEGER });
  const kept = keptFor<{ changes: number; part: Part }>(db, question);
  const blocks = [...versions.keys()];

  const sumOf = (first: number, count: number): Part => {
    const inside = blocks.slice(first, first + count);
    const changes = inside.reduce((sum, block) => sum + (versions.get(block) ?? 0), 0);
    const [name, half, from] = [`${inside[0]} to ${inside.at(-1)}`, count / 2, (inside[0] ?? 0) * BLOCK_SIZE];
    const known = kept.get(name);
    if (known?.changes === changes) return known.part;
    if (count > 1 && inside.length <= half) return sumOf(first, half);
    const part =
      count > 1 ? add(sumOf(first, half), sumOf(first + half, half)) : partOf({ from, to: from + BLOCK_SIZE });
    kept.set(name, { changes, part });
    return part;
  };
  return sumOf(0, 2 ** Math.ceil(Math.log2(blocks.length || 1)));
}

/**
 * An estimate that does not add up over runs, such as a replay of them all. It is kept until one of the `sizes` of its
 * input has moved by a hundredth, so ten times the runs take ten times as long, a tenth as often.
 */
export function keptEstimate<Value>(db: Database, question: unknown[], sizes: number[], estimate: () => Value): Value {
  const kept = keptFor<{ sizes: number[]; at: number; value: Value }>(db, question);
  const known = kept.get('');
  const isNear = (size: number, index: number): boolean =>
    Math.abs((sizes[index] ?? 0) - size) <= size * ESTIMATE.drift;
  if (known?.sizes.every(isNear) && Date.now() - known.at < ESTIMATE.lifeMs) return known.value;
  const value = estimate();
  kept.set('', { sizes, at: Date.now(), value });
  return value;
}

function keptFor<Entry>(db: Database, question: unknown[]): Map<string, Entry> {
  const [questions, name] = [
    keptByStore.get(db) ?? createRecent<Map<string, unknown>>(KEPT_QUESTIONS),
    JSON.stringify(question),
  ];
  const kept = recall(questions, name) ?? new Map<string, unknown>();
  if (!questions.current.has(name)) remember(questions, name, kept);
  keptByStore.set(db, questions);
  return kept as Map<string, Entry>;
}
