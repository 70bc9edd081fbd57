import type { Writable } from 'node:stream';
import type { Display } from '../supervisor/display.js';
import { plainLine } from '../system/text/plain-text.js';
import { summaryLines } from '../system/text/summary-text.js';
import { formatCost } from '../system/text/units.js';
import { type Board, endingOf } from './board.js';

/** For logs and pipes: warnings and verdicts as they come, and a short summary of each run, with no escape codes. */
export function plainBoard(stderr: Writable, { quiet }: { quiet: boolean }): Board {
  let held: string[] | undefined;
  const note = (text: string): void => void (held ? held.push(text) : stderr.write(`aac: ${plainLine(text)}\n`));
  const announced = new Set<number>();
  return {
    note,
    show(run, _, attempt) {
      const display: Display = {
        name: 'view',
        replacesStdout: false,
        warned: (message) => note(`warning: ${message}`),
        finished(summary) {
          if (!quiet || summary.stop)
            for (const line of summaryLines({ ...summary, status: endingOf(summary, attempt) })) note(line);
        },
      };
      run.watch(display);
      return display;
    },
    setAttempts(attempts) {
      for (const [index, { label, verdict, detail, cost }] of attempts.entries()) {
        if (quiet || verdict === undefined || announced.has(index)) continue;
        announced.add(index);
        const facts = [verdict, cost && `cost ${formatCost(cost)}`, detail].filter(Boolean);
        note(`attempt ${index + 1} (${label}): ${facts.join(', ')}`);
      }
    },
    setStages: () => undefined,
    aside(work) {
      const notes: string[] = [];
      held = notes;
      return work().finally(() => {
        held = undefined;
        for (const text of notes) note(text);
      });
    },
    close: async () => undefined,
  };
}
