import type { RunObserver } from './loop/observer.js';

/** What shows a run to a person. */
export interface Display extends RunObserver {
  /** It is drawn on stdout, in place of the raw stream. */
  readonly replacesStdout: boolean;
  /** Takes the agent's stderr, to show it above the view. Without it, the agent writes there itself. */
  stderr?(chunk: Buffer): void;
  /** Takes each line that is not an event, when the view replaces stdout. */
  text?(line: string): void;
  /** Takes the start of such a line while its end has not come. `text` gets the whole line later. */
  prompt?(start: string): void;
  /** Starts drawing. It is not called when the agent keeps the terminal for itself. */
  open?(): void;
}
