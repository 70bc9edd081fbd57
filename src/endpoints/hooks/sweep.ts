import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { LedgerWrite } from '../../store/ledger-writer.js';
import { summarise } from '../../supervisor/loop/summarise.js';
import type { HookServices } from './answer-hook.js';
import { sendBatches } from './hook-run.js';
import { type HookSession, readSession, sessionsFolder } from './session-file.js';
import { withSessionLock } from './session-lock.js';

const SILENT_FOR_OVER_MS = 86_400_000;
/** It runs inside a hook. */
const MOST_AT_ONCE = 3;

/** A harness that is killed sends no last hook, so its run is closed after a day of silence. */
export async function sweepSessions(services: HookServices): Promise<void> {
  const folder = sessionsFolder(services.home);
  const paths = readdirSync(folder).map((name) => join(folder, name));
  for (const path of paths.filter(isOver).slice(0, MOST_AT_ONCE)) {
    await withSessionLock(path, 0, async () => {
      if (isOver(path) && (await close(services, path))) rmSync(path, { force: true });
    });
  }
}

function isOver(path: string): boolean {
  return Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) > SILENT_FOR_OVER_MS;
}

/** Returns whether the store has all of it. */
async function close(services: HookServices, path: string): Promise<boolean> {
  const session = path.endsWith('.state') ? readSession(path) : undefined;
  if (!session) return true;
  if (session.run) session.unsent.push(lastBatch(session, session.run));
  await sendBatches(services.ledger, session.unsent);
  return session.unsent.length === 0;
}

/** The run ended at its last event, not now. */
function lastBatch(
  { cwd, settings, inTurn }: HookSession,
  { id, progress }: NonNullable<HookSession['run']>,
): LedgerWrite {
  const { startedAt, now } = progress.state;
  const hourlyRate = settings?.settings.runtime.hourly_rate_usd ?? 0;
  const summary = summarise(id, progress, { exitCode: null, interrupted: inTurn }, hourlyRate);
  const nothingNew = { events: [], decisions: [], receipts: [], spend: [] };
  return { run: { id, source: 'hook', cwd, startedAt }, ...nothingNew, summary, isLast: true, now };
}
