import type { AgentEvent } from '../../../protocol/events.js';

export type Emit = (event: AgentEvent) => void;

/** Where and when a line belongs: the fields that all of its events share. */
export interface Place {
  conversation: string | undefined;
  ts: number | undefined;
}
