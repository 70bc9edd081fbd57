import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import type { Decision } from '../../../protocol/decision.js';
import { withNewFields } from '../../controller/state.js';
import type { LedgerWrite } from '../../store/ledger-writer.js';
import type { RunSnapshot } from '../../supervisor/loop/summarise.js';
import { VERSION } from '../../system/package/paths.js';
import { writeAtomically } from '../../system/write-atomically.js';
import type { HookSettings } from './hook-settings.js';

/** Raise it when a field changes its meaning. A session of a later format starts anew. */
const FORMAT = 2;

/** All that a harness's session carries from one hook to the next. */
export interface HookSession {
  /** Of the aac that wrote it. */
  version: string;
  /** Absent in a file of the first release. */
  format?: number;
  harness: string;
  /** The folder of its first hook, whose settings hold wherever the agent goes. */
  cwd: string;
  since: number;
  /** Absent between two runs. */
  run?: { id: string; progress: RunSnapshot };
  /** Between a prompt and the end of its turn. Usage that a log gives late opens no turn. */
  inTurn?: boolean;
  settings?: HookSettings;
  /** The bridge's own. */
  memory: object;
  /** How far each of the harness's logs has been read. */
  offsets: Map<string, number>;
  /** Nudges that came too late for their own hook. */
  nudges: Decision[];
  /** What the user has not been shown yet. */
  warnings: string[];
  /** What the store has not taken yet. */
  unsent: LedgerWrite[];
}

export function sessionsFolder(home: string): string {
  return join(home, 'sessions');
}

export function sessionPath(home: string, harness: string, session: string): string {
  return join(sessionsFolder(home), `${hash('sha1', `${harness}\n${session}`)}.state`);
}

export function createSession(harness: string, cwd: string, since: number, memory: object): HookSession {
  const lists = { nudges: [], warnings: [], unsent: [] };
  return { version: VERSION, format: FORMAT, harness, cwd, since, memory, offsets: new Map(), ...lists };
}

export function readSession(path: string): HookSession | undefined {
  try {
    const session = deserialize(readFileSync(path)) as HookSession;
    if (session.version === VERSION && session.format === FORMAT) return session;
    return (session.format ?? 1) > FORMAT ? undefined : upgraded(session);
  } catch {
    // Whether it is missing or damaged, the session goes on as a new run. The ledger keeps what it had.
    return undefined;
  }
}

/** A session that was open while aac was upgraded keeps its run. Its settings are read anew, since they may have new keys. */
function upgraded(session: HookSession): HookSession {
  if (session.run) session.run.progress.state = withNewFields(session.run.progress.state);
  return { ...session, version: VERSION, format: FORMAT, settings: undefined };
}

/** Under the session's lock. A reader sees the old file or the new one. */
export function writeSession(path: string, session: HookSession): void {
  writeAtomically(path, serialize(session));
}
