import { quote } from 'shlex';
import { IMPORT_SCHEMA } from '../../history/import/bookmarks.js';
import { logsOf } from '../../history/import/log-origins.js';
import { explainRun } from '../../history/reports/explain.js';
import { explanationText } from '../../history/reports/explain-text.js';
import { requestsOf, requestsTable } from '../../history/reports/requests.js';
import { dataFolder } from '../../settings/home.js';
import { type Database, openForReading } from '../../store/database.js';
import { assertHasEvents } from '../../store/retention/run-log.js';
import { sittingsOf } from '../../store/run-family.js';
import { findRun, type StoredRun } from '../../store/run-queries.js';
import { plainLine, plainText } from '../../system/text/plain-text.js';
import { shortId, summaryLines } from '../../system/text/summary-text.js';
import { formatTime } from '../../system/text/units.js';
import type { Batch } from '../../tasks/batches/batch.js';
import { storedSummary } from '../../tasks/batches/batch-summary.js';
import { batchLines, batchTable } from '../../tasks/batches/batch-text.js';
import { batchNamed, decidingRuns } from '../../tasks/batches/named-batch.js';
import { storedTotal } from '../../tasks/results/stored-total.js';
import { defineCommand } from '../command.js';
import { JSON_OPTION, print, printJson, say } from '../output.js';

export default defineCommand({
  usage: ['RUN [OPTIONS]'],
  words: { min: 1, max: 1 },
  options: (parser) => parser.options(JSON_OPTION).epilogue('RUN is an ID, the start of one, or "last".'),
  async run(flags, { words: [name = ''] }) {
    const home = dataFolder(process.env);
    const db = openForReading(home, IMPORT_SCHEMA);
    const batch = batchNamed(home, name);
    if (batch) return explainBatch(db, home, batch, flags.json);
    const run = findRun(db, name);
    if (run.source === 'import') return explainImported(db, run, flags.json);
    assertHasEvents(run);
    const sittings = sittingsOf(db, run).map((sitting) => ({ ...sitting, decisions: explainRun(db, sitting) }));
    const decisions = sittings.flatMap((sitting) => sitting.decisions);
    const summary = storedTotal(db, run) ?? run.summary;
    if (flags.json) return printJson({ run: run.id, goal: run.goal, summary, decisions });
    const lines = summary ? summaryLines({ ...summary, status: (sittings.at(-1) ?? run).status }) : [];
    print([plainLine(run.goal ?? run.command ?? ''), ...lines].filter(Boolean).join('\n'));
    for (const { id, started_at, decisions: made } of sittings) {
      if (id !== run.id) print(`\nResumed ${formatTime(started_at)}, as run ${shortId(id)}`);
      for (const decision of made) print(`\n${explanationText(decision)}`);
    }
    return undefined;
  },
});

/** aac decided nothing in such a run, so there is only its cost to explain. */
function explainImported(db: Database, run: StoredRun, asJson: boolean): undefined {
  const { id, goal, summary } = run;
  const [requests, logs] = [requestsOf(db, run), logsOf(db, run)];
  if (asJson) return printJson({ run: id, goal, summary, decisions: [], requests, logs });
  say([plainLine(goal ?? ''), ...(summary ? summaryLines(summary) : [])].filter(Boolean).join('\n'));
  print(`\n${requestsTable(requests)}\n`);
  const [log] = logs;
  if (log === undefined)
    return say('This run was imported, so aac decided nothing in it. `aac import --reread` finds its log.');
  print(['This run was imported from:', ...logs.map((path) => `  ${plainLine(path)}`)].join('\n'));
  if (!log.endsWith('.db')) print(`To see what aac would have decided in it:\n  aac replay ${plainLine(quote(log))}`);
  return undefined;
}

function explainBatch(db: Database, home: string, batch: Batch, asJson: boolean): undefined {
  const summary = storedSummary(home, batch);
  const decisions = decidingRuns(db, batch).flatMap(({ stage, run }) => {
    assertHasEvents(run);
    return explainRun(db, run).map((decision) => ({ stage, ...decision }));
  });
  if (asJson) return printJson({ run: batch.id, goal: summary.goal ?? null, summary, decisions });
  print([batchTable(summary), '', ...batchLines(summary)].join('\n'));
  for (const { stage, number, proposal } of summary.revisions ?? [])
    print(`\n${plainLine(stage)}, plan ${number}:\n${plainText(proposal)}`);
  for (const decision of decisions) print(`\n${plainLine(decision.stage)}: ${explanationText(decision)}`);
}
