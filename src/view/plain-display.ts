import type { Writable } from 'node:stream';
import type { Display } from '../supervisor/display.js';
import { plainLine } from '../text/plain-text.js';
import { summaryLines } from '../text/summary-text.js';

/** For logs and pipes: warnings as they come and a short summary, with no escape codes. */
export function plainDisplay(stderr: Writable, { quiet }: { quiet: boolean }): Display {
  const say = (line: string): void => void stderr.write(`aac: ${line}\n`);
  return {
    name: 'view',
    replacesStdout: false,
    warned: (message) => say(`warning: ${plainLine(message)}`),
    finished(summary) {
      if (!quiet || summary.stop) for (const line of summaryLines(summary)) say(line);
    },
  };
}
