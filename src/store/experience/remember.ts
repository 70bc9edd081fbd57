import { createHash } from 'node:crypto';
import { preview } from '../../supervisor/loop/digest.js';
import { redact } from '../../system/redaction/redact.js';
import { type Database, patiently } from '../database.js';
import { goalKey } from './matching/same-goal.js';
import { type Experience, type GoalScope, LIMITS, type Step, type Tree } from './records.js';
import { holdsSecret } from './secrets.js';
import { insertExperience } from './write.js';

const MAX_REMARK = 1000;
const MAX_STEP_PATHS = 20;

interface Work extends GoalScope {
  task?: string | null;
  model?: string | null;
  usd?: number | null;
  trajectory?: readonly Step[];
}

export interface VerifiedResult extends Work {
  /** The files before the patch. */
  tree: Tree;
  patch: Buffer;
  /** Paths from the top of the repository. */
  changed: readonly string[];
  /** Other files that it rested on, such as those that the agent read. A path that is not in the tree is left out. */
  read?: readonly string[];
  summary?: string;
}

/** Stores a result that passed its check. With `withheld`, the patch was not kept and the result is only a hint. */
export function rememberResult(db: Database, result: VerifiedResult): { id: string; withheld?: string } {
  const { tree, patch, changed, read = [], summary = '' } = result;
  const paths = [...new Set([...changed, ...read.filter((path) => tree.hashOf(path) !== null)])].sort();
  const withheld = reasonToWithhold(patch, paths.length);
  const id = remember(db, result, {
    kind: 'result',
    changed: changed.slice(0, LIMITS.files),
    files: Object.fromEntries(paths.slice(0, LIMITS.files).map((path) => [path, tree.hashOf(path)])),
    patch: withheld ? null : patch,
    text: preview(summary, MAX_REMARK),
  });
  return { id, withheld };
}

/** Stores an approach that failed its check. `reason` is one line of evidence. */
export function rememberFailure(db: Database, failure: Work & { changed: readonly string[]; reason: string }): string {
  const changed = failure.changed.slice(0, LIMITS.files);
  return remember(db, failure, { kind: 'failure', changed, text: preview(failure.reason, MAX_REMARK) });
}

/** Stores the answer to a question. One that cannot be given back whole is not stored. */
export function rememberAnswer(db: Database, question: Work & { tree: Tree; answer: string }): string | undefined {
  const { answer, tree } = question;
  if (answer.trim() === '' || answer.length > LIMITS.text || holdsSecret(answer)) return undefined;
  return remember(db, question, { kind: 'answer', tree: tree.id, text: answer });
}

/** The last steps, which are those that led to the outcome. */
export function redactedSteps(steps: readonly Step[]): Step[] {
  return steps.slice(-LIMITS.steps).map(({ name, kind, input, paths, ok }) => ({
    name: preview(name),
    kind: kind && preview(kind),
    input: preview(input, LIMITS.stepInput),
    paths: paths?.slice(0, MAX_STEP_PATHS).map((path) => preview(path, LIMITS.stepInput)),
    ok,
  }));
}

/** Masking a secret in a patch would make it write something that was never verified. */
export function reasonToWithhold(patch: Buffer, fileCount: number): string | undefined {
  if (patch.length === 0) return 'it changes nothing';
  if (patch.length > LIMITS.patchBytes || fileCount > LIMITS.files) return 'it is too large';
  return holdsSecret(patch.toString()) ? 'it seems to hold a secret' : undefined;
}

function remember(db: Database, work: Work, own: Pick<Experience, 'kind' | 'text'> & Partial<Experience>): string {
  const { repository, folder, task = null, model = null, usd = null } = work;
  const content = { repository, folder, goal: redact(work.goal), changed: [], files: {}, tree: null, ...own };
  const { patch = null, text, ...identity } = content;
  const id = createHash('sha256')
    .update(JSON.stringify(identity))
    .update(patch ?? text)
    .digest('hex')
    .slice(0, 32);
  const trajectory = redactedSteps(work.trajectory ?? []);
  const experience = { ...content, id, patch, trajectory, task, model, usd, created_at: Date.now() };
  const replace = db.transaction(() => {
    // Work that is done again is the newest of its kind, and no longer retired.
    db.prepare('DELETE FROM experiences WHERE id = ?').run(id);
    insertExperience(db, experience, goalKey(work.goal), 'local');
  });
  patiently(db, () => replace.immediate());
  return id;
}
