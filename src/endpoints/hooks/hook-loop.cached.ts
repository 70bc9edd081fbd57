import type { JsonObject } from '../../../protocol/json.js';
import { waitForLocksAtMost } from '../../store/database.js';
import { ledgerCaller } from '../../store/ledger-calls.js';
import type { LedgerPort } from '../../store/ledger-port.js';
import { answerHook } from './answer-hook.js';
import type { HookRequest } from './request.js';

const LOCK_WAIT_MS = 100;

/** Answers a hook in its own process, when no server is up. */
export async function answerAlone(home: string, request: HookRequest): Promise<JsonObject> {
  waitForLocksAtMost(Math.max(LOCK_WAIT_MS, Math.min(1000, (request.deadline - Date.now()) / 4)));
  const call = ledgerCaller(home);
  const ledger = (async (method, argument) => call(method, argument)) as LedgerPort;
  return answerHook({ home, ledger, lockWaitMs: Math.max(LOCK_WAIT_MS, request.deadline - Date.now()) }, request);
}
