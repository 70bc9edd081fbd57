import { quote } from 'shlex';
import type { Summary } from '../../../protocol/summary.js';
import { toTokens, totalTokens } from '../../../protocol/tokens.js';
import { currentLifts } from '../../settings/lifts.js';
import { limitsInForce, limitsText } from '../../settings/limits-in-force.js';
import { wholeNumber } from '../../settings/quantities.js';
import { openForReading } from '../../store/database.js';
import { startOfDay } from '../../store/local-day.js';
import { findRun, isAttempt, listRuns, type StoredRun, spendSince } from '../../store/run-queries.js';
import { hasFailedCheck } from '../../store/task-records/queries.js';
import { TASKS_SCHEMA } from '../../store/task-records/schema.js';
import { SetupError } from '../../system/setup-error.js';
import { plainLine } from '../../system/text/plain-text.js';
import { shortId, summaryLines } from '../../system/text/summary-text.js';
import { type Column, formatTable } from '../../system/text/table.js';
import { formatCompact, formatCost, formatTime, formatUsd, plural } from '../../system/text/units.js';
import { type Batch, nameOf } from '../../tasks/batches/batch.js';
import { storedSummary } from '../../tasks/batches/batch-summary.js';
import { batchLines, batchTable } from '../../tasks/batches/batch-text.js';
import { batchNamed } from '../../tasks/batches/named-batch.js';
import { batchReport, taskReport } from '../../tasks/batches/report.js';
import { allWaiting, type Waiting, waitingIn, waitingText } from '../../tasks/batches/waiting.js';
import { storedGoal } from '../../tasks/results/stored-goal.js';
import { storedTotal } from '../../tasks/results/stored-total.js';
import type { TaskSummary } from '../../tasks/results/task-summary.js';
import { readTaskFile } from '../../tasks/saved/task-folder.js';
import { defineCommand } from '../command.js';
import { readFlag, settingsFrom, TRUST_OPTION, textFlag } from '../flags.js';
import { JSON_OPTION, print, printJson, say } from '../output.js';

const DEFAULT_COUNT = 20;

/** A run as people are shown it. */
type ShownRun = Omit<StoredRun, 'status'> & { status: string };

const COLUMNS: Column<ShownRun>[] = [
  { title: 'RUN', cell: (run) => shortId(run.id) },
  { title: 'STARTED', cell: (run) => formatTime(run.started_at).slice(5, 16) },
  { title: 'AGENT', cell: (run) => run.bridge },
  {
    title: 'STATUS',
    cell: ({ status, summary }) => (summary?.stop_reason ? `${status}: ${summary.stop_reason}` : status),
  },
  { title: 'STEPS', align: 'right', cell: ({ summary }) => String(summary?.steps ?? '') },
  { title: 'TOKENS', align: 'right', cell: tokensOf },
  { title: 'COST', align: 'right', cell: ({ summary }) => (summary ? formatCost(summary.cost) : 'unknown') },
  {
    title: 'WORK',
    maxWidth: 40,
    cell: workOf,
  },
];

export default defineCommand({
  usage: ['[RUN] [OPTIONS]'],
  words: { min: 0, max: 1 },
  options: (parser) =>
    parser.options({
      n: textFlag(`How many runs to list [default: ${DEFAULT_COUNT}]`),
      markdown: { type: 'boolean', describe: 'Print a task or a batch as a report for a pull request' },
      ...JSON_OPTION,
      ...TRUST_OPTION,
    }),
  async run(flags, { words: [name] }) {
    const loaded = await settingsFrom(flags);
    const { home, settings } = loaded;
    const db = openForReading(home, TASKS_SCHEMA);
    const withAttempts = (run: StoredRun): ShownRun => ({
      ...run,
      status: hasFailedCheck(db, run) ? 'failed its check' : run.status,
      summary: storedTotal(db, run) ?? run.summary,
    });
    const batch = name === undefined ? undefined : batchNamed(home, name);
    if (batch)
      return flags.json ? printJson(storedSummary(home, batch)) : print(batchText(home, batch, flags.markdown));
    if (flags.markdown) return print(reportOf(home, name === undefined ? undefined : findRun(db, name).id));
    if (name !== undefined) {
      const run = findRun(db, name);
      if (flags.json) return printJson(toJson(run, storedTotal(db, run)));
      const { summary, status } = withAttempts(run);
      return say(summary ? summaryLines({ ...summary, status }).join('\n') : status);
    }
    const runs = listRuns(db, readFlag('-n', wholeNumber, flags.n) ?? DEFAULT_COUNT);
    const today = { ...spendSince(db, startOfDay(Date.now())), cap_usd: settings.limits.max_daily_cost ?? null };
    const held = { limits: limitsInForce(loaded), lifted: currentLifts(home) };
    const waiting = allWaiting(home);
    const closing = [limitsText(loaded), ...waiting.map(waitingLine)].join('\n');
    if (flags.json)
      return printJson({
        today,
        ...held,
        waiting: waiting.map(waitingJson),
        runs: runs.map((run) => toJson(run, storedTotal(db, run))),
      });
    if (runs.length === 0) return say(`No runs yet. Try \`aac demo\`, or \`aac proxy -- COMMAND\`.\n${closing}`);
    const cap = today.cap_usd === null ? '' : ` of ${formatUsd(today.cap_usd)}`;
    const unpriced =
      today.unpriced_requests > 0 ? `, and ${plural(today.unpriced_requests, 'request')} with no price` : '';
    return say(
      `${formatTable(COLUMNS, runs.map(withAttempts))}\n\nToday: ${formatUsd(today.usd)}${cap}${unpriced}. ~ is an estimate, ≥ a lower bound.\n${closing}`,
    );
  },
});

function batchText(home: string, batch: Batch, asMarkdown = false): string {
  const summary = storedSummary(home, batch);
  if (asMarkdown) return batchReport(summary).trimEnd();
  const shown = waitingIn(home, batch).map(waitingText);
  return [...shown, batchTable(summary), '', ...batchLines(summary)].join('\n');
}

function reportOf(home: string, task: string | undefined): string {
  const summary = task === undefined ? undefined : readTaskFile<TaskSummary>(home, task, 'result');
  if (summary === undefined) throw new SetupError('--markdown needs the ID of a batch, or of a task that is over');
  return taskReport(storedGoal(home, summary.task), summary).trimEnd();
}

function waitingLine({ batch, stage }: Waiting): string {
  const [id, name] = [shortId(batch.id), nameOf(stage)];
  return plainLine(
    `Waiting for approval: ${name} of ${id}, in ${batch.base.root}. See it with \`aac status ${id}\`, then: aac approve ${id} ${quote(name)}`,
  );
}

function waitingJson({ batch, stage, approval }: Waiting): object {
  return { batch: batch.id, stage: nameOf(stage), project: batch.base.root, ...approval };
}

/** The summary's own keys, with where and when the run happened. A task's `total` is apart, so that runs add up. */
function toJson({ key: _, summary, id, seen_at: __, ...run }: StoredRun, total?: Summary): object {
  return { run: id, ...summary, ...run, total };
}

function tokensOf({ summary }: ShownRun): string {
  if (!summary || (summary.models.length === 0 && !summary.tokens.complete)) return 'unknown';
  return (summary.tokens.complete ? '' : '≥') + formatCompact(totalTokens(toTokens(summary.tokens)));
}

function workOf(run: ShownRun): string {
  if (isAttempt(run)) return `attempt of ${shortId(run.parent ?? '')}`;
  return `${run.source === 'trial' ? 'trial: ' : ''}${run.goal ?? run.command ?? ''}`;
}
