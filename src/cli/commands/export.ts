import { pipeline } from 'node:stream/promises';
import ndjson from 'ndjson';
import { dataFolder } from '../../settings/home.js';
import { openForReading } from '../../store/database.js';
import { exportLines, logOf } from '../../store/retention/run-log.js';
import { findRun } from '../../store/run-queries.js';
import { codeOf } from '../../system/setup-error.js';
import { defineCommand } from '../command.js';

export default defineCommand({
  usage: ['RUN > FILE'],
  words: { min: 1, max: 1 },
  options: (parser) =>
    parser.epilogue('RUN is an ID, the start of one, or "last". `aac replay FILE` plays the result.'),
  async run(_, { words: [name = ''] }) {
    const db = openForReading(dataFolder(process.env));
    const lines = exportLines(logOf(db, findRun(db, name)));
    await pipeline(lines, ndjson.stringify(), process.stdout, { end: false }).catch((error) => {
      if (codeOf(error) !== 'EPIPE') throw error;
    });
    return undefined;
  },
});
