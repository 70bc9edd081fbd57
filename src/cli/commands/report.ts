import { FORMATS } from '../../history/reports/formats.js';
import { inWholeSlots } from '../../history/reports/period.js';
import { readTime } from '../../history/reports/read-time.js';
import { buildReport, REPORT_SCHEMAS } from '../../history/reports/report.js';
import { GROUPINGS, type Grouping, type Period } from '../../history/reports/types.js';
import { dataFolder } from '../../settings/home.js';
import { type Database, openForReading } from '../../store/database.js';
import { SetupError } from '../../system/setup-error.js';
import { defineCommand } from '../command.js';
import { settingsFrom, TRUST_OPTION, textFlag } from '../flags.js';
import { JSON_OPTION, print } from '../output.js';

export default defineCommand({
  usage: ['[OPTIONS]'],
  options: (parser) =>
    parser.options({
      by: { ...textFlag('What a row is [default: day]'), choices: GROUPINGS },
      since: textFlag('A local day or time, today, yesterday, or an age such as 7d'),
      until: textFlag('The same; a day is included'),
      format: { ...textFlag('[default: table]'), choices: Object.keys(FORMATS) },
      team: { type: 'boolean', default: false, describe: "Read the team's store instead of this machine's" },
      ...JSON_OPTION,
      ...TRUST_OPTION,
    }),
  async run(flags) {
    const format = (flags.format ?? (flags.json ? 'json' : 'table')) as keyof typeof FORMATS;
    if (flags.json && format !== 'json') throw new SetupError(`give --json or --format ${format}, not both`);
    const period = flags.team ? inWholeSlots(periodOf(flags)) : periodOf(flags);
    const db = flags.team
      ? await teamLedger(flags, period)
      : openForReading(dataFolder(process.env), ...REPORT_SCHEMAS);
    const report = buildReport(db, (flags.by ?? 'day') as Grouping, period);
    const isEmpty = report.rows.length + report.activity.runs === 0;
    if (!isEmpty || format !== 'table') return print(FORMATS[format](report));
    const when = (period.since ?? period.until) === undefined ? 'yet' : 'in that period';
    if (flags.team) return print(`The team has no spend ${when}.`);
    return print(`No spend ${when}. \`aac import\` reads the logs that your agents have already written.`);
  },
});

function periodOf(flags: { since?: string; until?: string }): Period {
  const since = flags.since === undefined ? undefined : readTime('--since', flags.since, Date.now());
  const until = flags.until === undefined ? undefined : readTime('--until', flags.until, Date.now());
  if ((since ?? 0) >= (until ?? Infinity)) throw new SetupError(`--until ${flags.until} is not after --since`);
  return { since, until };
}

async function teamLedger(flags: { trust?: string }, period: Period): Promise<Database> {
  const { openTeamLedger } = await import('../../runs/team/team-ledger.js');
  return openTeamLedger({ ...(await settingsFrom(flags)), env: process.env }, period, ...REPORT_SCHEMAS);
}
