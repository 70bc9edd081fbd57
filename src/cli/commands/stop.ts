import { setTimeout as sleep } from 'node:timers/promises';
import { dataFolder } from '../../settings/home.js';
import { openForReading, patiently } from '../../store/database.js';
import { findRun, requestStop } from '../../store/run-queries.js';
import { SetupError } from '../../system/setup-error.js';
import { shortId } from '../../system/text/summary-text.js';
import { defineCommand } from '../command.js';
import { JSON_OPTION, print, printJson } from '../output.js';

const POLL_MS = 100;
const PATIENCE_MS = 20_000;

export default defineCommand({
  usage: ['RUN'],
  words: { min: 1, max: 1 },
  options: (parser) =>
    parser.options(JSON_OPTION).epilogue('RUN is an ID from `aac status`, the start of one, or `last`.'),
  async run(flags, { words: [name = ''] }) {
    const db = openForReading(dataFolder(process.env));
    let run = findRun(db, name);
    if (run.status !== 'running') throw new SetupError(`run ${shortId(run.id)} is not running: it is ${run.status}`);
    patiently(db, () => requestStop(db, run));
    // A run that is fed by hooks has no process to wait for; it stops at its next step.
    const patience = run.source === 'hook' ? 0 : PATIENCE_MS;
    for (let waited = 0; run.status === 'running' && waited < patience; waited += POLL_MS) {
      await sleep(POLL_MS);
      run = findRun(db, run.id);
    }
    if (flags.json) return printJson({ run: run.id, status: run.status });
    return print(`Run ${shortId(run.id)} ${run.status === 'running' ? 'has been asked to stop' : `is ${run.status}`}.`);
  },
});
