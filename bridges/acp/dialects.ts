import type { Command } from '../../protocol/bridge.js';
import { argumentsOf } from '../kit/command-line.js';

/** What the protocol leaves open, as each tested agent was seen to fill it in. */
export interface Dialect {
  /** A `usage_update` follows every request, and `used` is that request's prompt and visible output. */
  updatesEachRequest?: boolean;
  /** The usage in a prompt's result is only that of the turn's last request. */
  reportsLastRequestOnly?: boolean;
  /** Each turn ends with a `usage_update` that has the session's cost. */
  reportsCost?: boolean;
  /** Thoughts are in neither `outputTokens` nor `totalTokens`. */
  omitsThoughts?: boolean;
  /** A new session makes a request for its title, which is never reported. */
  makesTitles?: boolean;
  /** A new model is used from the next request, not only from the next prompt. */
  switchesMidTurn?: boolean;
  /** When a request is cancelled or fails, the agent may drop its whole turn, prompt included, from the history. */
  forgetsBrokenTurns?: boolean;
  /** A tool call's ID is the tool's name, two underscores and a serial number. */
  namesToolInId?: boolean;
}

const OPENCODE: Dialect = { reportsLastRequestOnly: true, reportsCost: true, makesTitles: true };
const GEMINI: Dialect = {
  updatesEachRequest: true,
  omitsThoughts: true,
  switchesMidTurn: true,
  forgetsBrokenTurns: true,
  namesToolInId: true,
};
const BY_NAME = new Map([
  ['opencode', OPENCODE],
  ['opencode-ai', OPENCODE],
  ['kilo', { ...OPENCODE, makesTitles: false }],
  ['gemini', GEMINI],
  ['gemini-cli', GEMINI],
]);

/** By the name that the agent gives in `initialize`. */
export function dialectNamed(name: string): Dialect {
  return BY_NAME.get(name.toLowerCase()) ?? {};
}

/** A first guess, for the time before the agent has named itself. */
export function dialectOfCommand(command: Command): Dialect {
  return dialectNamed([...BY_NAME.keys()].find((name) => argumentsOf(command, [name])) ?? '');
}
