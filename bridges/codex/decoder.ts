import type { LineVerdict, Visibility } from '../../protocol/bridge.js';
import type { AgentEvent } from '../../protocol/events.js';
import type { JsonObject } from '../../protocol/json.js';

export type Emit = (event: AgentEvent) => void;

/** Reads one of Codex's formats. */
export interface Decoder {
  readonly visibility: Visibility;
  decode(line: JsonObject): LineVerdict;
  finish(): void;
}

export const PER_REQUEST: Visibility = { usage: 'request', steps: true, runningTools: true, quota: true };
