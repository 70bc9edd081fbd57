import { explainRun } from '../../history/reports/explain.js';
import { explanationText } from '../../history/reports/explain-text.js';
import { dataFolder } from '../../settings/home.js';
import { type Database, openForReading } from '../../store/database.js';
import { assertHasEvents } from '../../store/retention/run-log.js';
import { findRun } from '../../store/run-queries.js';
import { plainLine, plainText } from '../../system/text/plain-text.js';
import { summaryLines } from '../../system/text/summary-text.js';
import type { Batch } from '../../tasks/batches/batch.js';
import { storedSummary } from '../../tasks/batches/batch-summary.js';
import { batchLines, batchTable } from '../../tasks/batches/batch-text.js';
import { batchNamed, decidingRuns } from '../../tasks/batches/named-batch.js';
import { storedTotal } from '../../tasks/results/stored-total.js';
import { defineCommand } from '../command.js';
import { JSON_OPTION, print, printJson } from '../output.js';

export default defineCommand({
  usage: ['RUN [OPTIONS]'],
  words: { min: 1, max: 1 },
  options: (parser) => parser.options(JSON_OPTION).epilogue('RUN is an ID, the start of one, or "last".'),
  async run(flags, { words: [name = ''] }) {
    const home = dataFolder(process.env);
    const db = openForReading(home);
    const batch = batchNamed(home, name);
    if (batch) return explainBatch(db, home, batch, flags.json);
    const run = findRun(db, name);
    assertHasEvents(run);
    const decisions = explainRun(db, run);
    const summary = storedTotal(db, run) ?? run.summary;
    if (flags.json) return printJson({ run: run.id, goal: run.goal, summary, decisions });
    const lines = summary ? summaryLines({ ...summary, status: run.status }) : [];
    print([plainLine(run.goal ?? run.command ?? ''), ...lines].filter(Boolean).join('\n'));
    for (const decision of decisions) print(`\n${explanationText(decision)}`);
    return undefined;
  },
});

function explainBatch(db: Database, home: string, batch: Batch, asJson: boolean): undefined {
  const summary = storedSummary(home, batch);
  const decisions = decidingRuns(db, batch).flatMap(({ stage, run }) => {
    assertHasEvents(run);
    return explainRun(db, run).map((decision) => ({ stage, ...decision }));
  });
  if (asJson) return printJson({ run: batch.id, goal: summary.goal ?? null, summary, decisions });
  print([batchTable(summary, process.stdout.columns), '', ...batchLines(summary)].join('\n'));
  for (const { stage, number, proposal } of summary.revisions ?? [])
    print(`\n${plainLine(stage)}, plan ${number}:\n${plainText(proposal)}`);
  for (const decision of decisions) print(`\n${plainLine(decision.stage)}: ${explanationText(decision)}`);
}
