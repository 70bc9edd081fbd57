import { mkdirSync } from 'node:fs';
import { LIMIT_NAMES } from '../../../../protocol/summary.js';
import { dataFolder } from '../../../settings/home.js';
import { currentLifts, liftsPath } from '../../../settings/lifts.js';
import { liftLines } from '../../../settings/limits-in-force.js';
import { duration } from '../../../settings/quantities.js';
import { SetupError } from '../../../system/setup-error.js';
import { writeAtomically } from '../../../system/write-atomically.js';
import { defineCommand } from '../../command.js';
import { readFlag } from '../../flag-values.js';
import { JSON_OPTION, print, printJson } from '../../output.js';

const LONGEST_MS = 7 * 86_400_000;

export default defineCommand({
  usage: ['[DURATION] [--limit NAME]...', '--end [--limit NAME]...'],
  words: { min: 0, max: 1 },
  options: (parser) =>
    parser
      .options({
        limit: { type: 'array', choices: LIMIT_NAMES, describe: 'Only this limit [default: all]' },
        end: { type: 'boolean', describe: 'Put the limits back now' },
        ...JSON_OPTION,
      })
      .example('aac lift 1h --limit max_daily_cost', '')
      .epilogue('It holds for sessions that the installed hooks report. With no DURATION it shows what is lifted.'),
  async run(flags, { words: [word] }) {
    if (flags.end && word !== undefined) throw new SetupError('give a duration or --end, not both');
    const ms = flags.end ? 0 : readFlag('DURATION', duration, word);
    if (ms !== undefined && ms > LONGEST_MS)
      throw new SetupError(`${word} is over a week; change the limit in aac.yaml`);
    const home = dataFolder(process.env);
    if (ms !== undefined) {
      const until = Math.round(Date.now() + ms);
      const changed = Object.fromEntries(
        (flags.limit ?? LIMIT_NAMES).map((name) => [name, ms === 0 ? undefined : until]),
      );
      mkdirSync(home, { recursive: true, mode: 0o700 });
      writeAtomically(liftsPath(home), JSON.stringify({ ...currentLifts(home), ...changed }));
    }
    const lifted = currentLifts(home);
    return flags.json ? printJson({ lifted }) : print(liftLines(lifted).join('\n') || 'No limit is lifted.');
  },
});
