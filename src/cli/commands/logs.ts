import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { dataFolder } from '../../settings/home.js';
import { wholeNumber } from '../../settings/quantities.js';
import { ledgerPath, openForReading } from '../../store/database.js';
import { findRun, listDecisions, type StoredDecision } from '../../store/run-queries.js';
import { plainLine } from '../../system/text/plain-text.js';
import { shortId } from '../../system/text/summary-text.js';
import { formatTime } from '../../system/text/units.js';
import { defineCommand } from '../command.js';
import { readFlag, textFlag } from '../flags.js';
import { JSON_OPTION, note, print, printJson } from '../output.js';

const DEFAULT_COUNT = 20;
const POLL_MS = 200;

export default defineCommand({
  usage: ['[RUN] [OPTIONS]'],
  words: { min: 0, max: 1 },
  options: (parser) =>
    parser.options({
      n: textFlag(`How many decisions to show [default: ${DEFAULT_COUNT}]`),
      follow: { type: 'boolean', alias: 'f', default: false, describe: 'Go on printing new ones' },
      ...JSON_OPTION,
    }),
  async run(flags, { words: [name] }) {
    const home = dataFolder(process.env);
    const limit = readFlag('-n', wholeNumber, flags.n) ?? DEFAULT_COUNT;
    let db = openForReading(home);
    const run = name === undefined ? undefined : findRun(db, name);
    const latest = listDecisions(db, { run, limit: Math.max(1, limit) });
    const show = (decision: StoredDecision): void => (flags.json ? printJson(decision) : print(lineOf(decision)));
    if (limit > 0) latest.forEach(show);
    if (latest.length === 0 && !flags.follow && !flags.json) note('no decisions yet');

    let after = latest.at(-1)?.position ?? 0;
    while (flags.follow && process.stdout.writable) {
      await sleep(POLL_MS);
      if (db.memory && existsSync(ledgerPath(home))) db = openForReading(home);
      const fresh = listDecisions(db, { run, after, limit: -1 });
      fresh.forEach(show);
      after = fresh.at(-1)?.position ?? after;
    }
    return undefined;
  },
});

function lineOf({ ts, run, seq, action, resource, reason, receipt, enforced }: StoredDecision): string {
  const what = plainLine(`${action} ${resource ?? ''}`);
  return `${formatTime(ts)}  ${shortId(run)} ${`#${seq}`.padEnd(5)} ${what.padEnd(28)} ${(enforced ? 'enforced' : receipt).padEnd(8)}  ${plainLine(reason)}`;
}
