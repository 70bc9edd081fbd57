import type { Environment } from '../../protocol/bridge.js';
import type { JsonObject } from '../../protocol/json.js';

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
