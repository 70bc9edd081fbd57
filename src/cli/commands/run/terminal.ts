import { once } from 'node:events';
import type { RunContext } from '../../../runs/context.js';
import { ask, askLine, type Terminal } from '../../../setup/changes/consent.js';
import { isInsideRun } from '../../../system/processes/process-system.js';
import { exitCodeOfSignal, onEndingSignal } from '../../../system/signals.js';
import { plainLine, plainText } from '../../../system/text/plain-text.js';
import type { Budget } from '../../../tasks/budget.js';
import { Progress } from '../../../tasks/progress.js';
import type { Consent, Surroundings } from '../../../tasks/task.js';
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
  const unlessInterrupted = <Answer>(answer: Promise<Answer>, none: Answer): Promise<Answer> =>
    Promise.race([answer, once(interrupted, 'abort').then(() => none)]);
  const approve = async (diff: string): Promise<boolean> => {
    await progress.close();
    process.stderr.write(`${plainText(diff)}\n`);
    if (process.stdin.readableEnded || interrupted.aborted) return false;
    return /^y(es)?$/.test(await unlessInterrupted(ask('Apply it? [y/N] ', terminal()), ''));
  };
  const consult: Surroundings['consult'] = ({ stage, shown, isCommand }) =>
    board.aside(async () => {
      process.stderr.write(shown);
      return interrupted.aborted ? undefined : unlessInterrupted(consentTo(stage, isCommand), undefined);
    });
  try {
    const result = await work({
      context,
      budget,
      progress,
      interrupted,
      approve,
      consult: canConsult() ? consult : undefined,
    });
    const wasCut = interrupted.aborted && result.exitCode !== 0;
    return wasCut ? { ...result, exitCode: exitCodeOfSignal(interrupted.reason) } : result;
  } finally {
    await progress.close();
    stopListening();
  }
}

/** Whether a person is there to be asked. An agent may have a terminal too. */
export function canConsult(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY && !isInsideRun(process.env);
}

async function consentTo(stage: string, isCommand = false): Promise<Consent | undefined> {
  if (process.stdin.readableEnded) return undefined;
  const answer = await ask(
    `${isCommand ? 'Run' : 'Approve'} ${plainLine(stage)}? [y]es, [n]o, or Enter for later: `,
    terminal(),
  );
  if (/^y(es)?$/.test(answer)) return { decision: 'approved' };
  if (answer === '') return undefined;
  if (!/^no?$/.test(answer)) return consentTo(stage, isCommand);
  const reason = isCommand ? 'declined at the terminal' : await askLine('What should the agent change? ', terminal());
  return reason === '' ? undefined : { decision: 'rejected', reason };
}

/** Questions go to stderr, since stdout may hold JSON. */
function terminal(): Terminal {
  return { stdin: process.stdin, stdout: process.stderr };
}
