import type { RungOutcome } from '../../store/task-records/records.js';
import { teamDatabase } from './database/connection.js';
import type { TeamPlace } from './place.js';
import { sharedIdentity } from './repository.js';

const LATEST_TASKS = 5000;

/** The verified outcomes of the team's latest tasks, oldest first: of one repository, or of all. */
export async function teamOutcomes(place: TeamPlace, repository?: string): Promise<RungOutcome[]> {
  const rows = await teamDatabase(place).query<{ outcomes: RungOutcome[] }>(
    `SELECT outcomes FROM aac.tasks WHERE $1::text IS NULL OR repository = $1
     ORDER BY started_at DESC, id DESC LIMIT ${LATEST_TASKS}`,
    [repository === undefined ? null : sharedIdentity(repository)],
  );
  return rows.reverse().flatMap(({ outcomes }) => outcomes);
}
