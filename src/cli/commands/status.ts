import type { Summary } from '../../../protocol/summary.js';
import { toTokens, totalTokens } from '../../../protocol/tokens.js';
import { currentLifts } from '../../settings/lifts.js';
import { limitsInForce, limitsText } from '../../settings/limits-in-force.js';
import { wholeNumber } from '../../settings/quantities.js';
import { openForReading } from '../../store/database.js';
import { startOfDay } from '../../store/local-day.js';
import { findRun, isAttempt, listRuns, type StoredRun, spendSince } from '../../store/run-queries.js';
import { shortId, summaryLines } from '../../system/text/summary-text.js';
import { type Column, formatTable } from '../../system/text/table.js';
import { formatCompact, formatCost, formatTime, formatUsd, plural } from '../../system/text/units.js';
import { findBatch, storedSummary } from '../../tasks/batches/batch.js';
import { batchLines, batchTable } from '../../tasks/batches/batch-text.js';
import { storedTotal } from '../../tasks/results/stored-total.js';
import { defineCommand } from '../command.js';
import { readFlag, settingsFrom, TRUST_OPTION, textFlag } from '../flags.js';
import { JSON_OPTION, print, printJson } from '../output.js';

const DEFAULT_COUNT = 20;

const COLUMNS: Column<StoredRun>[] = [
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
    cell: (run) => (isAttempt(run) ? `attempt of ${shortId(run.parent ?? '')}` : (run.goal ?? run.command ?? '')),
  },
];

export default defineCommand({
  usage: ['[RUN] [OPTIONS]'],
  words: { min: 0, max: 1 },
  options: (parser) =>
    parser.options({
      n: textFlag(`How many runs to list [default: ${DEFAULT_COUNT}]`),
      ...JSON_OPTION,
      ...TRUST_OPTION,
    }),
  async run(flags, { words: [name] }) {
    const loaded = await settingsFrom(flags);
    const { home, settings } = loaded;
    const db = openForReading(home);
    const withAttempts = (run: StoredRun): StoredRun => ({ ...run, summary: storedTotal(db, run) ?? run.summary });
    const batch = name === undefined ? undefined : findBatch(home, name);
    if (batch) {
      const summary = storedSummary(home, batch);
      return flags.json ? printJson(summary) : print([batchTable(summary), '', ...batchLines(summary)].join('\n'));
    }
    if (name !== undefined) {
      const run = findRun(db, name);
      if (flags.json) return printJson(toJson(run, storedTotal(db, run)));
      const { summary } = withAttempts(run);
      return print(summary ? summaryLines({ ...summary, status: run.status }).join('\n') : run.status);
    }
    const runs = listRuns(db, readFlag('-n', wholeNumber, flags.n) ?? DEFAULT_COUNT);
    const today = { ...spendSince(db, startOfDay(Date.now())), cap_usd: settings.limits.max_daily_cost ?? null };
    const held = { limits: limitsInForce(loaded), lifted: currentLifts(home) };
    if (flags.json) return printJson({ today, ...held, runs: runs.map((run) => toJson(run, storedTotal(db, run))) });
    if (runs.length === 0)
      return print(`No runs yet. Try \`aac demo\`, or \`aac proxy -- COMMAND\`.\n${limitsText(loaded)}`);
    const cap = today.cap_usd === null ? '' : ` of ${formatUsd(today.cap_usd)}`;
    const unpriced =
      today.unpriced_requests > 0 ? `, and ${plural(today.unpriced_requests, 'request')} with no price` : '';
    return print(
      `${formatTable(COLUMNS, runs.map(withAttempts))}\n\nToday: ${formatUsd(today.usd)}${cap}${unpriced}. ~ is an estimate, ≥ a lower bound.\n${limitsText(loaded)}`,
    );
  },
});

/** The summary's own keys, with where and when the run happened. A task's `total` is apart, so that runs add up. */
function toJson({ key: _, summary, id, seen_at: __, ...run }: StoredRun, total?: Summary): object {
  return { run: id, ...summary, ...run, total };
}

function tokensOf({ summary }: StoredRun): string {
  if (!summary || (summary.models.length === 0 && !summary.tokens.complete)) return 'unknown';
  return (summary.tokens.complete ? '' : '≥') + formatCompact(totalTokens(toTokens(summary.tokens)));
}
