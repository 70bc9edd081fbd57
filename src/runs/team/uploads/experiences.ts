import { type Database, patiently } from '../../../store/database.js';
import { exportExperience } from '../../../store/experience/exchange.js';
import { goalKey } from '../../../store/experience/matching/same-goal.js';
import { getExperience } from '../../../store/experience/queries.js';
import type { StoredExperience } from '../../../store/experience/records.js';
import { messageOf } from '../../../system/setup-error.js';
import { isRefusedValue, type TeamDatabase } from '../database/connection.js';
import { sharedIdentity } from '../repository.js';

/** The reason of a withdrawal that a person asked for. It may have held a secret, so that one lasts. */
export const FORGOTTEN = 'withdrawn with aac team forget';

/** Notes that an experience has to be sent to the team, or that it is there. */
export function markExperience(db: Database, id: string, team: string, state: 'waiting' | 'done'): void {
  const put = db.prepare('INSERT OR REPLACE INTO team_experiences VALUES (?, ?, ?)');
  patiently(db, () => put.run(id, team, Number(state === 'done')));
}

/** Gives the reasons why the database would not take some. */
export async function uploadExperiences(db: Database, team: TeamDatabase): Promise<string[]> {
  const waiting = db.prepare<[string], string>('SELECT id FROM team_experiences WHERE team = ? AND NOT done').pluck();
  const refused: string[] = [];
  for (const id of waiting.all(team.name)) {
    const experience = getExperience(db, id);
    try {
      // No verifier checks a cached answer, so one is never taken from another machine.
      if (experience && experience.kind !== 'answer') await upload(team, experience);
    } catch (error) {
      if (!isRefusedValue(error)) throw error;
      refused.push(`the experience ${id} was not shared: ${messageOf(error)}`);
    }
    markExperience(db, id, team.name, 'done');
  }
  return refused;
}

/** Deletes its content from the team's database. It returns once it is verified afresh, unless the reason is `FORGOTTEN`. */
export async function withdrawExperience(team: TeamDatabase, id: string, reason: string): Promise<void> {
  const update = 'UPDATE aac.experiences SET data = NULL, retired_reason = $2 WHERE id = $1';
  await team.query(`${update} AND retired_reason IS DISTINCT FROM $3`, [id, reason, FORGOTTEN]);
}

async function upload(team: TeamDatabase, experience: StoredExperience): Promise<void> {
  const { id, goal, retired_at, retired_reason } = experience;
  if (retired_at !== null) return withdrawExperience(team, id, retired_reason ?? 'retired');
  const repository = sharedIdentity(experience.repository);
  const data = JSON.stringify({ ...exportExperience(experience), repository });
  await team.query(
    `INSERT INTO aac.experiences (id, repository, goal_key, bytes, data) VALUES ($1, $2, $3, $4, $5)
     ON CONFLICT (id) DO UPDATE SET goal_key = $3, bytes = $4, data = $5, retired_reason = NULL, added_at = now()
     WHERE experiences.retired_reason <> $6`,
    [id, repository, goalKey(goal), Buffer.byteLength(data), data, FORGOTTEN],
  );
}
