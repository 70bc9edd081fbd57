import { dirname } from 'node:path';
import { preview } from '../../supervisor/loop/digest.js';
import { type Database, patiently } from '../database.js';
import { markRepository } from './marker.js';
import type { Experience, StoredExperience } from './records.js';
import { indexGoal } from './similar.js';

/** Counts a reuse that worked, or a cached answer that was given. */
export function noteUse(db: Database, id: string): void {
  const update = db.prepare('UPDATE experiences SET uses = uses + 1, used_at = ? WHERE id = ?');
  patiently(db, () => update.run(Date.now(), id));
}

/** It is never offered again, not even when it is imported once more. */
export function retire(db: Database, id: string, reason: string): void {
  const update = db.prepare(
    'UPDATE experiences SET retired_at = ?, retired_reason = ? WHERE id = ? AND retired_at IS NULL',
  );
  patiently(db, () => update.run(Date.now(), preview(reason), id));
}

/** Deletes experiences, and overwrites the space that they took. */
export function forget(db: Database, ids: readonly string[]): void {
  db.pragma('secure_delete = ON');
  const remove = db.prepare('DELETE FROM experiences WHERE id IN (SELECT value FROM json_each(?))');
  patiently(db, () => remove.run(JSON.stringify(ids)));
  db.pragma('wal_checkpoint(TRUNCATE)');
}

/** Call it in a transaction. It is false when the ID is there already. */
export function insertExperience(
  db: Database,
  experience: Experience,
  goal_key: string,
  origin: StoredExperience['origin'],
): boolean {
  const [changed, files, trajectory] = [experience.changed, experience.files, experience.trajectory].map((value) =>
    JSON.stringify(value),
  );
  const { changes, lastInsertRowid } = db
    .prepare(`
      INSERT INTO experiences (id, kind, repository, folder, goal_key, origin, created_at, task, model, usd, tree,
        goal, changed, files, trajectory, text, patch)
      VALUES (@id, @kind, @repository, @folder, @goal_key, @origin, @created_at, @task, @model, @usd, @tree,
        @goal, @changed, @files, @trajectory, @text, @patch)
      ON CONFLICT (id) DO NOTHING`)
    .run({ ...experience, changed, files, trajectory, goal_key, origin });
  if (changes === 0) return false;
  indexGoal(db, Number(lastInsertRowid), experience);
  if (experience.patch !== null && !db.memory) markRepository(dirname(db.name), experience.repository);
  return true;
}
