import { appendFileSync, writeFileSync } from 'node:fs';
import type { RunObserver } from '../supervisor/loop/observer.js';
import { messageOf, SetupError } from '../system/setup-error.js';

/** Writes one line for each run that ends. The file is made at once, so that a bad path is refused before any spend. */
export function summaryFile(path: string): RunObserver {
  try {
    writeFileSync(path, '');
  } catch (error) {
    throw new SetupError(`--summary ${path}: ${messageOf(error)}`);
  }
  return { name: 'summary file', finished: (summary) => appendFileSync(path, `${JSON.stringify(summary)}\n`) };
}
