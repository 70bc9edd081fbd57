import { writeFileSync } from 'node:fs';
import type { Summary } from '../../../../protocol/summary.js';
import type { RunContext } from '../../../runs/context.js';
import type { RunObserver } from '../../../supervisor/loop/observer.js';
import { redact } from '../../../system/redaction/redact.js';
import { messageOf } from '../../../system/setup-error.js';
import { exitCodeOfSignal, onEndingSignal } from '../../../system/signals.js';
import { plainText } from '../../../system/text/plain-text.js';
import { shortId } from '../../../system/text/summary-text.js';
import { plural } from '../../../system/text/units.js';
import { recoverSpend } from '../../../tasks/attempts/recover.js';
import { type Batch, isGraph } from '../../../tasks/batches/batch.js';
import { batchLines, batchTable } from '../../../tasks/batches/batch-text.js';
import { batchReport, taskReport } from '../../../tasks/batches/report.js';
import { runBatch } from '../../../tasks/batches/run-batch.js';
import { waitingIn, waitingText } from '../../../tasks/batches/waiting.js';
import { Budget } from '../../../tasks/budget.js';
import { closingLines } from '../../../tasks/results/closing-text.js';
import type { TaskSummary } from '../../../tasks/results/task-summary.js';
import { runTask } from '../../../tasks/run-task.js';
import { summariesOf, type TaskState } from '../../../tasks/state.js';
import { note, print, printJson } from '../../output.js';
import { MAX_QUOTA_WAITS, waitForQuota } from '../../quota-wait.js';
import type { RunFlags } from './options.js';
import { canConsult, inTerminal } from './terminal.js';

export interface Output {
  flags: RunFlags;
  summaryFile?: RunObserver;
  /** Where the Markdown goes. */
  reportPath?: string;
}

export async function carryOutTask(context: RunContext, state: TaskState, output: Output): Promise<number> {
  recoverSpend(context.home, state);
  const { summary, exitCode } = await acrossQuotas(output.flags, () => {
    const budget = new Budget(state.spec.limits, state.elapsedMs);
    budget.count(summariesOf(state.attempts));
    const place = { context, budget, flags: output.flags, title: state.spec.goal };
    return inTerminal(place, (around) => runTask(around, state));
  });
  await reportTask(summary, state.spec.goal, output);
  return exitCode;
}

export async function reportTask(summary: TaskSummary, goal: string, output: Output): Promise<void> {
  const answer = summary.result === 'answered' ? plainText(summary.answer ?? '') : undefined;
  writeReport(output, () => taskReport(redact(goal), summary));
  await report(summary, answer, closingLines(summary), output);
}

export async function carryOutBatch(context: RunContext, batch: Batch, output: Output): Promise<number> {
  const { workflow, tasks } = batch;
  const size = plural(tasks.length, isGraph(batch) ? 'stage' : 'task');
  const title = workflow ? `workflow ${workflow.name} (${shortId(batch.id)})` : `batch ${shortId(batch.id)}: ${size}`;
  if (!output.flags.quiet) note(title);
  const { summary, exitCode } = await acrossQuotas(output.flags, () => {
    const budget = new Budget(batch.tasks[0]?.spec.limits ?? {}, batch.elapsedMs);
    return inTerminal({ context, budget, flags: output.flags, title }, (around) => runBatch(around, batch));
  });
  // A terminal has shown these already.
  if (!canConsult()) for (const waiting of waitingIn(context.home, batch)) process.stderr.write(waitingText(waiting));
  const answer = summary.result === 'answered' ? `\n\n${plainText(summary.answer ?? '')}` : '';
  writeReport(output, () => batchReport(summary));
  await report(summary, batchTable(summary) + answer, batchLines(summary), output);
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

/** The work is done by now, so a report that cannot be written changes no exit code. */
function writeReport({ reportPath }: Output, markdown: () => string): void {
  try {
    if (reportPath !== undefined) writeFileSync(reportPath, markdown());
  } catch (error) {
    note(`warning: the report was not written (${messageOf(error)}); \`aac status ID --markdown\` prints it`);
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
