import type { Summary } from '../../../../protocol/summary.js';
import type { RunContext } from '../../../runs/context.js';
import type { RunObserver } from '../../../supervisor/loop/observer.js';
import { exitCodeOfSignal, onEndingSignal } from '../../../system/signals.js';
import { plainText } from '../../../system/text/plain-text.js';
import { shortId } from '../../../system/text/summary-text.js';
import { plural } from '../../../system/text/units.js';
import { recoverSpend } from '../../../tasks/attempts/recover.js';
import type { Batch } from '../../../tasks/batches/batch.js';
import { batchLines, batchTable } from '../../../tasks/batches/batch-text.js';
import { runBatch } from '../../../tasks/batches/run-batch.js';
import { Budget } from '../../../tasks/budget.js';
import { closingLines } from '../../../tasks/results/closing-text.js';
import type { TaskSummary } from '../../../tasks/results/task-summary.js';
import { runTask } from '../../../tasks/run-task.js';
import { summariesOf, type TaskState } from '../../../tasks/state.js';
import { note, print, printJson } from '../../output.js';
import { MAX_QUOTA_WAITS, waitForQuota } from '../../quota-wait.js';
import type { RunFlags } from './options.js';
import { inTerminal } from './terminal.js';

export interface Output {
  flags: RunFlags;
  summaryFile?: RunObserver;
}

export async function carryOutTask(context: RunContext, state: TaskState, output: Output): Promise<number> {
  recoverSpend(context.home, state);
  const { summary, exitCode } = await acrossQuotas(output.flags, () => {
    const budget = new Budget(state.spec.limits, state.elapsedMs);
    budget.count(summariesOf(state.attempts));
    const place = { context, budget, flags: output.flags, title: state.spec.goal };
    return inTerminal(place, (around) => runTask(around, state));
  });
  await reportTask(summary, output);
  return exitCode;
}

export async function reportTask(summary: TaskSummary, output: Output): Promise<void> {
  const answer = summary.result === 'answered' ? plainText(summary.answer ?? '') : undefined;
  await report(summary, answer, closingLines(summary), output);
}

export async function carryOutBatch(context: RunContext, batch: Batch, output: Output): Promise<number> {
  const title = `batch ${shortId(batch.id)}: ${plural(batch.tasks.length, 'task')}`;
  if (!output.flags.quiet) note(title);
  const { summary, exitCode } = await acrossQuotas(output.flags, () => {
    const budget = new Budget(batch.tasks[0]?.spec.limits ?? {}, batch.elapsedMs);
    return inTerminal({ context, budget, flags: output.flags, title }, (around) => runBatch(around, batch));
  });
  await report(summary, batchTable(summary), batchLines(summary), output);
  return exitCode;
}

/** Under `--wait-for-quota`, work that a plan's quota ended is resumed after the reset. The wait counts towards no limit. */
async function acrossQuotas<Result extends { summary: Summary; exitCode: number }>(
  flags: RunFlags,
  work: () => Promise<Result>,
): Promise<Result> {
  for (let waits = 0; ; waits += 1) {
    const result = await work();
    const { status, resume_command } = result.summary;
    const mayWait = flags['wait-for-quota'] && waits < MAX_QUOTA_WAITS;
    if (!mayWait || status === 'interrupted' || resume_command === undefined) return result;
    const interruption = new AbortController();
    const stopListening = onEndingSignal((signal) => interruption.abort(signal));
    const hasWaited = await waitForQuota(result.summary, true, interruption.signal).finally(stopListening);
    if (interruption.signal.aborted) return { ...result, exitCode: exitCodeOfSignal(interruption.signal.reason) };
    if (!hasWaited) return result;
  }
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
