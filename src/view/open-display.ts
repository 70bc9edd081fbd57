import type { Display } from '../supervisor/display.js';
import type { Run } from '../supervisor/loop/run.js';
import { plainDisplay } from './plain-display.js';

export interface DisplayOptions {
  /** False for `--no-view`, and for a run that shares the terminal with others. */
  view: boolean;
  quiet: boolean;
  /** What is running, or a label such as "demo". */
  title?: string;
}

/** Chooses how a run is shown, and has it watch the run. Call it before the run starts. */
export async function openDisplay(run: Run, options: DisplayOptions): Promise<Display> {
  const display = plainDisplay(process.stderr, options);
  run.watch(display);
  return display;
}
