import { isObject, type JsonObject } from '../../../protocol/json.js';
import type { LedgerPort } from '../../store/ledger-port.js';
import { createRedactor } from '../../system/redaction/redact.js';
import type { ServerContext } from '../server/route.js';
import { answerHook } from './answer-hook.js';
import type { HookRequest } from './request.js';

/** The server goes on with a hook that its client has given up on, so that no event is lost. */
const LOCK_WAIT_MS = 15_000;
const MIN_STORE_WAIT_MS = 100;

/** Answers the hooks that reach the server's socket. A reply without `output` makes the hook do the work itself. */
export function hookHandler({ loaded: { home }, ledger }: ServerContext): (line: JsonObject) => Promise<JsonObject> {
  return async (line) => {
    if (!isRequest(line)) return {};
    const storeWaitMs = Math.max(MIN_STORE_WAIT_MS, (line.deadline - Date.now()) / 3);
    // This process does not have the secrets of the agent's environment, so it would not know them in a preview.
    const redact = createRedactor(line.env);
    const services = { home, ledger: impatient(ledger, storeWaitMs), lockWaitMs: LOCK_WAIT_MS, redact };
    const output = await new Promise<JsonObject>((replyEarly, reject) => {
      answerHook({ ...services, replyEarly }, line).then(replyEarly, reject);
    });
    return { output };
  };
}

function isRequest(line: JsonObject): line is HookRequest {
  const { harness, payload, cwd, env, deadline } = line;
  const hasPlace = typeof cwd === 'string' && isObject(env);
  return hasPlace && typeof harness === 'string' && isObject(payload) && typeof deadline === 'number';
}

function impatient(ledger: LedgerPort, ms: number): LedgerPort {
  return (method, argument) =>
    new Promise((resolve) => {
      const timer = setTimeout(resolve, ms, { error: 'the store is busy', busy: true });
      void ledger(method, argument).then((reply) => {
        clearTimeout(timer);
        resolve(reply);
      });
    });
}
