import { explainRun } from '../../history/reports/explain.js';
import { explanationText } from '../../history/reports/explain-text.js';
import { dataFolder } from '../../settings/home.js';
import { openForReading } from '../../store/database.js';
import { assertHasEvents } from '../../store/retention/run-log.js';
import { findRun } from '../../store/run-queries.js';
import { plainLine } from '../../system/text/plain-text.js';
import { summaryLines } from '../../system/text/summary-text.js';
import { storedTotal } from '../../tasks/results/stored-total.js';
import { defineCommand } from '../command.js';
import { JSON_OPTION, print, printJson } from '../output.js';

export default defineCommand({
  usage: ['RUN [OPTIONS]'],
  words: { min: 1, max: 1 },
  options: (parser) => parser.options(JSON_OPTION).epilogue('RUN is an ID, the start of one, or "last".'),
  async run(flags, { words: [name = ''] }) {
    const db = openForReading(dataFolder(process.env));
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
