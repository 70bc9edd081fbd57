import { filtered } from '../../history/reports/filter.js';
import { FORMATS } from '../../history/reports/formats.js';
import { inWholeSlots } from '../../history/reports/period.js';
import { readTime } from '../../history/reports/read-time.js';
import { buildBreakdown, buildReport, REPORT_SCHEMAS } from '../../history/reports/report.js';
import {
  type AnyReport,
  BREAKDOWNS,
  type Filter,
  GROUPINGS,
  type Grouping,
  type Period,
} from '../../history/reports/types.js';
import { appliedTunings } from '../../history/tuning/records.js';
import { achievedIn } from '../../history/tuning/self-check.js';
import { dataFolder } from '../../settings/home.js';
import { type Database, openForReading } from '../../store/database.js';
import { SetupError } from '../../system/setup-error.js';
import { defineCommand } from '../command.js';
import { contextFrom, settingsFrom, TRUST_OPTION, textFlag } from '../flags.js';
import { JSON_OPTION, print, say } from '../output.js';

type Flags = Partial<Record<keyof Filter | 'by' | 'trust', string>> & { team: boolean };

const FILTERS = ['project', 'model', 'agent'] as const;

export default defineCommand({
  usage: ['[OPTIONS]'],
  options: (parser) =>
    parser.options({
      by: { ...textFlag('What a row is [default: day]'), choices: [...GROUPINGS, ...BREAKDOWNS] },
      since: textFlag('A local day or time, today, yesterday, or an age such as 7d'),
      until: textFlag('The same; a day is included'),
      project: textFlag("Only this project: its folder's name, or a path such as ."),
      model: textFlag('Only this model, or those with this in their names'),
      agent: textFlag('Only this agent, as `--by agent` names it'),
      format: { ...textFlag('[default: table]'), choices: Object.keys(FORMATS) },
      team: { type: 'boolean', default: false, describe: "Read the team's store instead of this machine's" },
      ...JSON_OPTION,
      ...TRUST_OPTION,
    }),
  async run(flags) {
    const format = (flags.format ?? (flags.json ? 'json' : 'table')) as keyof typeof FORMATS;
    if (flags.json && format !== 'json') throw new SetupError(`give --json or --format ${format}, not both`);
    const period = flags.team ? inWholeSlots(periodOf(flags)) : periodOf(flags);
    const report = await reportOf(flags, period);
    const isEmpty = report.total.runs + report.activity.runs === 0;
    if (!isEmpty || format !== 'table') return print(FORMATS[format](report));
    const when = (period.since ?? period.until) === undefined ? 'yet' : 'in that period';
    const lists = FILTERS.filter((name) => flags[name] !== undefined).map((name) => `\`aac report --by ${name}\``);
    if (lists.length > 0) return say(`No spend ${when} matches that. See the names with ${lists.join(' and ')}.`);
    if (flags.team) return print(`The team has no spend ${when}.`);
    return say(`No spend ${when}. \`aac import\` reads the logs that your agents have already written.`);
  },
});

async function reportOf(flags: Flags, period: Period): Promise<AnyReport> {
  const breakdown = BREAKDOWNS.find((name) => name === flags.by);
  const by = (flags.by ?? 'day') as Grouping;
  if (flags.team && breakdown)
    throw new SetupError(`--by ${breakdown} needs single requests, which the team's store does not keep`);
  const db = flags.team ? await teamLedger(flags, period) : openForReading(dataFolder(process.env), ...REPORT_SCHEMAS);
  const { project, model, agent } = flags;
  const scope = { ...period, ...filtered(db, { project, model, agent }, process.cwd()) };
  // What tuning saved is known only for a harness as a whole.
  const showsTuning = (project ?? model) === undefined && appliedTunings(db).length > 0;
  // Sums need no settings and no prices, so a plain report loads neither.
  if (!breakdown && !showsTuning) return buildReport(db, by, scope);

  const context = await contextFrom(flags, { stored: false });
  if (breakdown) (await import('../sized-history.js')).openWithSizes(context).close();
  const report = breakdown ? buildBreakdown(db, breakdown, scope, context.prices) : buildReport(db, by, scope);
  const achieved = showsTuning ? achievedIn(db, period, context.prices) : [];
  const tuning = achieved.filter(({ harness }) => harness === (agent ?? harness));
  return tuning.length > 0 ? { ...report, savings: { ...report.savings, tuning } } : report;
}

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
