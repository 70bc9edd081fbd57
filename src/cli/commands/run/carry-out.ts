import type { Summary } from '../../../../protocol/summary.js';
import type { RunContext } from '../../../runs/context.js';
import type { RunObserver } from '../../../supervisor/loop/observer.js';
import { plainText } from '../../../system/text/plain-text.js';
import { shortId } from '../../../system/text/summary-text.js';
import { plural } from '../../../system/text/units.js';
import { recoverSpend } from '../../../tasks/attempts/recover.js';
import { batchLines, batchTable } from '../../../tasks/batches/batch-text.js';
import { type Batch, runBatch } from '../../../tasks/batches/run-batch.js';
import { Budget } from '../../../tasks/budget.js';
import { closingLines } from '../../../tasks/results/closing-text.js';
import type { TaskSummary } from '../../../tasks/results/task-summary.js';
import { runTask } from '../../../tasks/run-task.js';
import { summariesOf, type TaskState } from '../../../tasks/state.js';
import { note, print, printJson } from '../../output.js';
import type { RunFlags } from './options.js';
import { inTerminal } from './terminal.js';

export interface Output {
  flags: RunFlags;
  summaryFile?: RunObserver;
}

export async function carryOutTask(context: RunContext, state: TaskState, output: Output): Promise<number> {
  recoverSpend(context.home, state);
  const budget = new Budget(state.spec.limits, state.elapsedMs);
  budget.count(summariesOf(state.attempts));
  const place = { context, budget, flags: output.flags, title: state.spec.goal };
  const { summary, exitCode } = await inTerminal(place, (around) => runTask(around, state));
  await reportTask(summary, output);
  return exitCode;
}

export async function reportTask(summary: TaskSummary, output: Output): Promise<void> {
  const answer = summary.result === 'answered' ? plainText(summary.answer ?? '') : undefined;
  await report(summary, answer, closingLines(summary), output);
}

export async function carryOutBatch(context: RunContext, batch: Batch, output: Output): Promise<number> {
  const budget = new Budget(batch.tasks[0]?.spec.limits ?? {}, batch.elapsedMs);
  const title = `batch ${shortId(batch.id)}: ${plural(batch.tasks.length, 'task')}`;
  if (!output.flags.quiet) note(title);
  const { summary, exitCode } = await inTerminal({ context, budget, flags: output.flags, title }, (around) =>
    runBatch(around, batch),
  );
  await report(summary, batchTable(summary), batchLines(summary), output);
  return exitCode;
}

async function report(
  summary: Summary,
  result: string | undefined,
  lines: string[],
  { flags, summaryFile }: Output,
): Promise<void> {
  await summaryFile?.finished?.(summary);
  if (flags.json) printJson(summary);
  else if (result !== undefined) print(result);
  if (!flags.quiet || summary.status !== 'completed') for (const line of lines) note(line);
}
