import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { TEAM_URL_VARIABLE } from '../../../system/redaction/team-url.js';
import { messageOf } from '../../../system/setup-error.js';
import { renewLease } from '../budget/caps.js';
import { teamDatabase } from '../database/connection.js';
import { openLocalStore } from '../local-store.js';
import { uploadWaiting } from '../uploads/upload.js';
import { SYNC_WINDOW_MS, type SyncOrder, writeStanding } from './standing.js';

/** A hook that came at the very end of the window needs a moment to write. */
const LAST_HOOK_MS = 1000;

const { url, home, settings, team: name, repository } = (await json(process.stdin)) as SyncOrder;
const team = teamDatabase({ env: { [TEAM_URL_VARIABLE]: url }, settings });
const db = openLocalStore(home);

// Once for the hook that started this, and once for those that came while it held the window.
await Promise.all([sync(), sleep(SYNC_WINDOW_MS + LAST_HOOK_MS)]);
await sync();
process.exit(0);

async function sync(): Promise<void> {
  const key = { team: name, repository };
  try {
    await uploadWaiting(db, team, performance.now() + settings.team.timeout);
    const grant = await renewLease(team, { run: '', repository, spend: {}, slice: 0, leaseMs: 0 });
    writeStanding(db, key, { spent: grant.verdict === 'spent' ? grant.budget : undefined });
  } catch (error) {
    writeStanding(db, key, { failure: messageOf(error) });
  }
}
