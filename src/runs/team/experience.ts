import { asObject } from '../../../protocol/json.js';
import type { Database } from '../../store/database.js';
import { importExperience } from '../../store/experience/exchange.js';
import { goalKey } from '../../store/experience/matching/same-goal.js';
import { getExperience } from '../../store/experience/queries.js';
import { forget, retire } from '../../store/experience/write.js';
import { redact } from '../../system/redaction/redact.js';
import { messageOf } from '../../system/setup-error.js';
import { type TeamDatabase, teamDatabase } from './database/connection.js';
import { GOAL_DIGEST } from './database/schema.js';
import { usingLocalStore } from './local-store.js';
import type { TeamPlace } from './place.js';
import { sharedIdentity } from './repository.js';
import { markExperience, uploadExperiences } from './uploads/experiences.js';

const FOR_THIS_GOAL = 20;
/** The latest small ones come too, because a similar goal makes a hint. */
const FOR_HINTS = 100;
const MAX_HINT_BYTES = 100_000;

/** Copies what the team knows about a goal into the local store, where the usual validation judges it. Gives warnings. */
export function pullExperience(place: TeamPlace, repository: string, goal: string): Promise<string[]> {
  return failingOpen(place, "going on without the team's experience", async (db, team) => {
    // By its text too, because version 0.1.0 gave some goals another key.
    const listed = await team.query<{ id: string; retired_reason: string | null }>(
      `(SELECT id, retired_reason FROM aac.experiences WHERE repository = $1 AND (goal_key = $2 OR ${GOAL_DIGEST} = md5($3))
        ORDER BY added_at DESC LIMIT ${FOR_THIS_GOAL})
       UNION (SELECT id, retired_reason FROM aac.experiences WHERE repository = $1 AND bytes <= ${MAX_HINT_BYTES}
        ORDER BY added_at DESC LIMIT ${FOR_HINTS})`,
      [sharedIdentity(repository), goalKey(redact(goal)), `"goal":${JSON.stringify(redact(goal))}`],
    );
    const isSent = db.prepare<[string], number>('SELECT done FROM team_experiences WHERE id = ?').pluck();
    for (const { id, retired_reason } of listed) {
      // One that waits to be sent was verified here since.
      if (retired_reason !== null && isSent.get(id) !== 0) retire(db, id, retired_reason);
    }
    const mayBeBack = (id: string): boolean => isSent.get(id) === 1 && Boolean(getExperience(db, id)?.retired_at);
    const wanted = listed.filter(
      ({ id, retired_reason }) => retired_reason === null && (isSent.get(id) === undefined || mayBeBack(id)),
    );
    if (wanted.length === 0) return [];
    const rows = await team.query<{ id: string; data: unknown }>(
      'SELECT id, data FROM aac.experiences WHERE id = ANY ($1) AND data IS NOT NULL ORDER BY added_at',
      [wanted.map(({ id }) => id)],
    );
    return rows.flatMap(({ id, data }) => {
      try {
        const given = asObject(data);
        if (given?.kind === 'answer') throw new Error('an answer cannot be verified');
        const own = getExperience(db, id);
        const isVerifiedAfresh = own?.retired_at && own.created_at !== given?.created_at;
        if (isVerifiedAfresh) forget(db, [id]);
        importExperience(db, { ...given, id, repository }, repository);
        markExperience(db, id, team.name, 'done');
        return [];
      } catch (error) {
        return [`the team's experience ${id} is ignored: ${messageOf(error)}`];
      }
    });
  });
}

/** Sends an experience that was just stored, or tells the team that it is retired. Gives warnings. */
export function pushExperience(place: TeamPlace, id: string): Promise<string[]> {
  return failingOpen(place, 'the experience is shared later', (db, team) => {
    markExperience(db, id, team.name, 'waiting');
    return uploadExperiences(db, team);
  });
}

async function failingOpen(
  place: TeamPlace,
  consequence: string,
  job: (db: Database, team: TeamDatabase) => Promise<string[]>,
): Promise<string[]> {
  if (!place.settings.team.share_experience) return [];
  try {
    return await usingLocalStore(place.home, (db) => job(db, teamDatabase(place)));
  } catch (error) {
    return [`${messageOf(error)}; ${consequence}`];
  }
}
