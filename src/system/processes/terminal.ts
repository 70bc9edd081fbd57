import { closeSync, openSync } from 'node:fs';
import { unlessGone } from '../process-table.js';

/** Whether a terminal controls this process, wherever its streams go. */
export function hasTerminal(): boolean {
  const terminal = unlessGone(() => openSync('/dev/tty', 'r'));
  if (terminal !== undefined) closeSync(terminal);
  return terminal !== undefined;
}
