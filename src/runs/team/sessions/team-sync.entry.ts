import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { withLock } from '../../../system/lock.js';
import { TEAM_URL_VARIABLE } from '../../../system/redaction/team-url.js';
import { messageOf } from '../../../system/setup-error.js';
import { renewLease } from '../budget/caps.js';
import { RETRY_AFTER_FAILURE_MS } from '../budget/lease.js';
import { teamDatabase } from '../database/connection.js';
import { openLocalStore } from '../local-store.js';
import { uploadWaiting } from '../uploads/upload.js';
import { isBelieved, readStanding, SYNC_WINDOW_MS, type SyncOrder, writeStanding } from './standing.js';

/** A hook that came at the very end of the window needs a moment to write. */
const LAST_HOOK_MS = 1000;

const { url, home, settings, team: name, repository } = (await json(process.stdin)) as SyncOrder;
const team = teamDatabase({ env: { [TEAM_URL_VARIABLE]: url }, settings });
const db = openLocalStore(home);
const key = { team: name, repository };

// Once for the hook that started this, and once for those that came while it held the window.
await Promise.all([syncUntilAnswered(), sleep(SYNC_WINDOW_MS + LAST_HOOK_MS)]);
await syncUntilAnswered();
process.exit(0);

/** For as long as hooks would go by a failure, one process keeps trying, so that they learn of the outage's end at once. */
async function syncUntilAnswered(): Promise<void> {
  if ((await sync()) || !existsSync(home)) return;
  await withLock(join(home, `team-sync-${hash('sha1', `${name}\n${repository}`)}-`), 0, async () => {
    do await sleep(RETRY_AFTER_FAILURE_MS);
    while (existsSync(home) && isBelieved(readStanding(db, key), Date.now()) && !(await sync()));
  });
}

async function sync(): Promise<boolean> {
  try {
    await uploadWaiting(db, team, performance.now() + settings.team.timeout);
    const grant = await renewLease(team, { run: '', repository, spend: {}, slice: 0, leaseMs: 0 });
    writeStanding(db, key, { spent: grant.verdict === 'spent' ? grant.budget : undefined });
    return true;
  } catch (error) {
    writeStanding(db, key, { ...readStanding(db, key), failure: messageOf(error) });
    return false;
  }
}
