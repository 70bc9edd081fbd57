import type { AgentEvent } from '../../../protocol/events.js';
import type { Summary } from '../../../protocol/summary.js';
import type { Effects } from '../../controller/advance.js';
import type { LogEvent } from '../../controller/log.js';

/** One event, and all that came of it. */
export interface Entry extends Effects {
  /** Its place in the run, from 1. */
  seq: number;
  event: LogEvent;
  /** The agent's event with its whole content. It may be shown, but not stored. */
  source?: AgentEvent;
  /** How long the decision took, if one was made. */
  latencyMs: number;
}

/** The ledger, a view or an exporter. It never feeds back; one that throws is dropped, with a warning. */
export interface RunObserver {
  name: string;
  /** Called on the hot path: keep it to a few field updates. */
  logged?(entry: Entry): void;
  warned?(message: string): void;
  /** A promise while it has too much queued to take more. */
  backlog?(): Promise<unknown> | undefined;
  /** Write what is held, because the process may exit without ending the run. */
  flush?(): Promise<void>;
  /** The run goes on in another process: write what is held, and leave no timer behind. */
  paused?(): void | Promise<void>;
  finished?(summary: Summary): void | Promise<void>;
}
