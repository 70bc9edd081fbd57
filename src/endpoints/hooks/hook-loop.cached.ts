import { setTimeout as sleep } from 'node:timers/promises';
import { asObject, type JsonObject } from '../../../protocol/json.js';
import { serverSocket } from '../../settings/server/address.js';
import { waitForLocksAtMost } from '../../store/database.js';
import { ledgerCaller } from '../../store/ledger-calls.js';
import type { LedgerPort } from '../../store/ledger-port.js';
import { answerHook } from './answer-hook.js';
import { type HookRequest, waitEnd } from './request.js';

const LOCK_WAIT_MS = 100;

/** Answers a hook in its own process, when no server is up. */
export async function answerAlone(home: string, request: HookRequest): Promise<JsonObject> {
  waitForLocksAtMost(Math.max(LOCK_WAIT_MS, Math.min(1000, (request.deadline - Date.now()) / 4)));
  const call = ledgerCaller(home);
  const ledger = (async (method, argument) => call(method, argument)) as LedgerPort;
  return answerHook({ home, ledger, lockWaitMs: Math.max(LOCK_WAIT_MS, request.deadline - Date.now()) }, request);
}

/** Asks the server through `net`, where the hook's quicker way is not to be had. */
export async function askServerSlowly(home: string, request: HookRequest): Promise<JsonObject | undefined> {
  const { askSupervisor } = await import('../../../bridges/kit/hook-socket.js');
  const reply = askSupervisor(serverSocket(home), request, 0).then(({ output }) => asObject(output));
  return Promise.race([reply, sleep(waitEnd(request) - Date.now(), {})]);
}
