import type { Environment } from '../../../protocol/bridge.js';
import type { JsonObject } from '../../../protocol/json.js';

/** One call of a hook, as it goes to the server or to the loop in the hook's own process. */
export type HookRequest = {
  /** The server knows its own clients by this first key. */
  request: 'hook';
  harness: string;
  payload: JsonObject;
  /** Those of the hook's process, which the harness started. */
  cwd: string;
  env: Environment;
  /** After this time nobody waits for the answer. */
  deadline: number;
};

/** Until when to wait for the server: with the smallest budget, still long enough to hand the payload over. */
export function waitEnd({ deadline }: HookRequest): number {
  return Math.max(deadline, Date.now() + 50);
}
