import { once } from 'node:events';
import type { RunContext } from '../../../runs/context.js';
import { ask } from '../../../setup/changes/consent.js';
import { exitCodeOfSignal, onEndingSignal } from '../../../system/signals.js';
import { plainText } from '../../../system/text/plain-text.js';
import type { Budget } from '../../../tasks/budget.js';
import { Progress } from '../../../tasks/progress.js';
import type { Surroundings } from '../../../tasks/task.js';
import { openBoard } from '../../../view/open-display.js';
import type { RunFlags } from './options.js';

type ViewFlags = Pick<RunFlags, 'view' | 'quiet' | 'json'> & Partial<Pick<RunFlags, 'ask'>>;

/** Gives tasks the view, the signals and the user's answers, and gives the terminal back afterwards. */
export async function inTerminal<Result extends { exitCode: number }>(
  { context, budget, flags, title }: { context: RunContext; budget: Budget; flags: ViewFlags; title: string },
  work: (around: Surroundings) => Promise<Result>,
): Promise<Result> {
  const interruption = new AbortController();
  const interrupted = interruption.signal;
  const stopListening = onEndingSignal((signal) => interruption.abort(signal));
  const board = await openBoard({ view: flags.view, quiet: flags.quiet, title, keepsStdout: flags.json || flags.ask });
  const progress = new Progress(board, flags.quiet);
  const approve = async (diff: string): Promise<boolean> => {
    await progress.close();
    process.stderr.write(`${plainText(diff)}\n`);
    if (process.stdin.readableEnded || interrupted.aborted) return false;
    const answer = ask('Apply it? [y/N] ', { stdin: process.stdin, stdout: process.stderr });
    return /^y(es)?$/.test(await Promise.race([answer, once(interrupted, 'abort').then(() => '')]));
  };
  try {
    const result = await work({ context, budget, progress, interrupted, approve });
    const wasCut = interrupted.aborted && result.exitCode !== 0;
    return wasCut ? { ...result, exitCode: exitCodeOfSignal(interrupted.reason) } : result;
  } finally {
    await progress.close();
    stopListening();
  }
}
