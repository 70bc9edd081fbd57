import { SetupError } from '../../system/setup-error.js';
import type { Database } from '../database.js';
import type { FileHashes, Step, StoredExperience } from './records.js';

type Row = Omit<StoredExperience, 'changed' | 'files' | 'trajectory'> &
  Record<'changed' | 'files' | 'trajectory', string>;

/** An experience without its bulk. */
export type ListedExperience = Omit<StoredExperience, 'files' | 'trajectory' | 'patch' | 'text' | 'tree'> & {
  has_patch: boolean;
};

const LISTED = `id, kind, repository, folder, goal, origin, created_at, task, model, usd, uses, used_at,
  retired_at, retired_reason, changed`;

export function getExperience(db: Database, id: string): StoredExperience | undefined {
  const row = db
    .prepare<[string], Row>(`SELECT ${LISTED}, files, trajectory, tree, text, patch FROM experiences WHERE id = ?`)
    .get(id);
  if (row === undefined) return undefined;
  return {
    ...row,
    changed: JSON.parse(row.changed) as string[],
    files: JSON.parse(row.files) as FileHashes,
    trajectory: JSON.parse(row.trajectory) as Step[],
  };
}

/** The experience with this ID, or with the only ID that starts so. */
export function findExperience(db: Database, name: string): StoredExperience {
  const [id, other] = db
    .prepare<[object], string>("SELECT id FROM experiences WHERE id >= @name AND id < @name || '~' LIMIT 2")
    .pluck()
    .all({ name });
  const found = id === undefined || name === '' ? undefined : getExperience(db, id);
  if (found === undefined) throw new SetupError(`there is no experience ${name}; \`aac experience list\` shows them`);
  if (other !== undefined) throw new SetupError(`several experiences start with ${name}; give more of the ID`);
  return found;
}

/** Newest first, retired ones included. With no repository, those of all. */
export function listExperiences(db: Database, filter: { repository?: string; limit?: number }): ListedExperience[] {
  return db
    .prepare<[object], Omit<ListedExperience, 'changed' | 'has_patch'> & { changed: string; has_patch: number }>(`
      SELECT ${LISTED}, patch IS NOT NULL AS has_patch FROM experiences
      ${filter.repository === undefined ? '' : 'WHERE repository = @repository'}
      ORDER BY created_at DESC, key DESC LIMIT @limit`)
    .all({ repository: filter.repository, limit: filter.limit ?? -1 })
    .map((row) => ({ ...row, changed: JSON.parse(row.changed) as string[], has_patch: row.has_patch === 1 }));
}

export function toListed(experience: StoredExperience): ListedExperience {
  const { files: _files, trajectory: _trajectory, text: _text, tree: _tree, patch, ...listed } = experience;
  return { ...listed, has_patch: patch !== null };
}
