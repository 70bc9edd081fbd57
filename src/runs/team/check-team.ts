import { TEAM_URL_VARIABLE } from '../../system/redaction/team-url.js';
import { messageOf } from '../../system/setup-error.js';
import { teamDatabase } from './database/connection.js';
import type { TeamPlace } from './place.js';

/** For `aac doctor`. It creates nothing, and never throws. */
export async function checkTeam(place: TeamPlace): Promise<{ problem: string; remedy: string }[]> {
  try {
    await teamDatabase(place).ping();
    return [];
  } catch (error) {
    return [{ problem: messageOf(error), remedy: `check ${TEAM_URL_VARIABLE}, then run \`aac team sync\`` }];
  }
}
