import { dataFolder } from '../../settings/home.js';
import { share } from '../../settings/quantities.js';
import { openForReading } from '../../store/database.js';
import { listTries } from '../../store/trial-records/tries.js';
import { repositoryOf } from '../../system/repository.js';
import { INPUT_LIMITS } from '../../system/text/input-limits.js';
import { readTextOrStdin } from '../../system/text/read-text.js';
import { formatPercent, plural } from '../../system/text/units.js';
import { adviseLadder } from '../../tasks/learning/ladder/advice.js';
import { describeAdvice } from '../../tasks/learning/ladder/describe.js';
import { parseOutcomes } from '../../tasks/learning/outcomes/read-csv.js';
import { localOutcomes, type Outcomes, pooledOutcomes } from '../../tasks/learning/outcomes/sources.js';
import { modelsNamed, tableOf } from '../../tasks/learning/outcomes/table.js';
import { falsePassOf } from '../../tasks/trials/answer/answer.js';
import { defineCommand } from '../command.js';
import { listFlag, readFlag, settingsFrom, TRUST_OPTION, textFlag } from '../flags.js';
import { JSON_OPTION, note, print, printJson } from '../output.js';

export default defineCommand({
  usage: ['[OPTIONS]'],
  options: (parser) =>
    parser
      .options({
        outcomes: textFlag('A CSV with task_id, model, resolved and cost_usd, instead of the ledger; - is stdin'),
        'all-projects': { type: 'boolean', describe: "Use the whole ledger, not only this project's tasks" },
        team: { type: 'boolean', describe: "Use the team's tasks as well" },
        models: textFlag('Choose only among these: A,B,C'),
        'false-pass': textFlag(
          'The share of failures that the verifier wrongly passes [default: what a trial measured, or else 10% and 81%]',
        ),
        target: textFlag('The solve rate to reach [default: that of the best single model]'),
        ...JSON_OPTION,
        ...TRUST_OPTION,
      })
      .conflicts('outcomes', ['all-projects', 'team']),
  async run(flags) {
    const given = readFlag('--false-pass', share, flags.falsePass);
    const target = readFlag('--target', share, flags.target);
    const { rows, unpriced } = await outcomesFrom(flags);
    if (unpriced > 0) note(`${plural(unpriced, 'task')} left out for an unknown cost; set prices: in aac.yaml`);
    const only = flags.models === undefined ? undefined : modelsNamed(rows, listFlag('--models', flags.models));
    const falsePass = given ?? (flags.outcomes === undefined && !flags.allProjects ? measuredFalsePass() : undefined);
    const advice = adviseLadder(tableOf(rows, only), { falsePass, target });
    return flags.json ? printJson(advice) : print(describeAdvice(advice));
  },
});

function measuredFalsePass(): number | undefined {
  const db = openForReading(dataFolder(process.env));
  const { rate, failed } = falsePassOf(listTries(db, repositoryOf(process.cwd()).identity));
  db.close();
  if (rate === null) return undefined;
  note(
    `\`aac trial\` measured a false-pass rate of ${formatPercent(rate)} here, on ${plural(failed, 'wrong attempt')}`,
  );
  return rate;
}

type Source = { outcomes?: string; allProjects?: boolean; team?: boolean; trust?: string };

async function outcomesFrom({ outcomes, allProjects, team, trust }: Source): Promise<Outcomes> {
  if (outcomes !== undefined)
    return { rows: parseOutcomes(await readTextOrStdin(outcomes, INPUT_LIMITS.outcomes), outcomes), unpriced: 0 };
  const repository = allProjects ? undefined : repositoryOf(process.cwd()).identity;
  if (team) return pooledOutcomes({ ...(await settingsFrom({ trust })), env: process.env }, repository);
  return localOutcomes(dataFolder(process.env), repository);
}
