import { redact } from '../../system/redaction/redact.js';
import type { Database } from '../database.js';
import { goalKey, hasSameMaskedValues, isSameGoal } from './matching/same-goal.js';
import { getExperience } from './queries.js';
import type { Experience, GoalScope, StoredExperience, Tree } from './records.js';
import { similarGoals } from './similar.js';

const MAX_VERSIONS = 20;
const MAX_HINTS = 2;
const MAX_FAILURES = 3;
const HINT_SIMILARITY = 0.6;
/** What failed for another goal may be right for this one. */
const FAILURE_SIMILARITY = 0.8;

export type Reusable = StoredExperience & { patch: Buffer };

export interface Recall {
  /** The same goal on unchanged files. Its patch still has to pass the check. */
  reuse?: Reusable;
  /** Results for a similar goal, or for this one on other files. */
  hints: StoredExperience[];
  avoid: StoredExperience[];
}

/** What the past has to offer for a task that changes files. */
export function lookUp(db: Database, scope: GoalScope, tree: Pick<Tree, 'hashOf'>): Recall {
  const reuse = findReusable(db, scope, (path, hash) => tree.hashOf(path) === hash);
  const neighbours = similarGoals(db, scope);
  const closest = (kind: Experience['kind'], least: number, count: number): StoredExperience[] => {
    const alike = neighbours.filter((other) => other.kind === kind && other.similarity >= least);
    return [...new Set([...idsForGoal(db, scope, kind), ...alike.map(({ id }) => id)])]
      .filter((id) => id !== reuse?.id)
      .slice(0, count)
      .flatMap((id) => getExperience(db, id) ?? []);
  };
  return {
    reuse,
    hints: closest('result', HINT_SIMILARITY, MAX_HINTS),
    avoid: closest('failure', FAILURE_SIMILARITY, MAX_FAILURES),
  };
}

/** The latest verified result for the same goal whose files are all as they were. */
export function findReusable(
  db: Database,
  scope: GoalScope,
  isUnchanged: (path: string, hash: string | null) => boolean,
): Reusable | undefined {
  for (const id of idsForGoal(db, scope, 'result')) {
    const found = getExperience(db, id);
    if (found?.patch && Object.entries(found.files).every(([path, hash]) => isUnchanged(path, hash))) {
      return { ...found, patch: found.patch };
    }
  }
  return undefined;
}

/** The latest answer to the same question about the same tree. It is in `text`. */
export function findAnswer(db: Database, scope: GoalScope, tree: Pick<Tree, 'id'>): StoredExperience | undefined {
  const [id] = idsForGoal(db, scope, 'answer', tree.id);
  return id === undefined ? undefined : getExperience(db, id);
}

function idsForGoal(db: Database, scope: GoalScope, kind: Experience['kind'], tree: string | null = null): string[] {
  const { repository, folder, goal } = scope;
  const redacted = redact(goal);
  const live =
    'repository = @repository AND folder = @folder AND kind = @kind AND retired_at IS NULL AND tree IS @tree';
  // By its text too, because version 0.1.0 gave some goals another key.
  return db
    .prepare<[object], Pick<Experience, 'id' | 'goal'> & { goal_key: string }>(`
      SELECT key, id, goal, goal_key FROM experiences WHERE ${live} AND goal_key = @key
      UNION SELECT key, id, goal, goal_key FROM experiences
        WHERE ${live} AND substr(goal, 1, 200) = substr(@redacted, 1, 200) AND goal = @redacted
      ORDER BY key DESC LIMIT ${MAX_VERSIONS}`)
    .all({ repository, key: goalKey(goal), redacted, folder, kind, tree })
    .filter((row) => isSameGoal(redacted, row.goal) && hasSameMaskedValues(goal, row.goal_key))
    .map(({ id }) => id);
}
