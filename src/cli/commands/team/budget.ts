import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { budgetJson, budgetTable } from '../../../runs/team/budget/budget-table.js';
import { listBudgets, setCap } from '../../../runs/team/budget/caps.js';
import { teamDatabase } from '../../../runs/team/database/connection.js';
import { sharedIdentity } from '../../../runs/team/repository.js';
import { dollars } from '../../../settings/quantities.js';
import { normaliseRemote, repositoryOf } from '../../../system/repository.js';
import { SetupError } from '../../../system/setup-error.js';
import { defineCommand } from '../../command.js';
import { readFlag, settingsFrom, TRUST_OPTION, textFlag } from '../../flags.js';
import { JSON_OPTION, print, printJson } from '../../output.js';

export default defineCommand({
  usage: ['[--project PROJECT] [--daily USD] [--monthly USD]'],
  options: (parser) =>
    parser
      .options({
        daily: textFlag('Dollars for each day in UTC, or "none"'),
        monthly: textFlag('Dollars for each month in UTC, or "none"'),
        project: textFlag('A checkout, or the address of a repository [default: the whole team]'),
        ...JSON_OPTION,
        ...TRUST_OPTION,
      })
      .example('aac team budget --daily 200 --monthly 3000', '')
      .example('aac team budget --project . --daily 25', ''),
  async run(flags) {
    const [day, month] = [capFrom('--daily', flags.daily), capFrom('--monthly', flags.monthly)];
    const repository = flags.project === undefined ? '' : projectNamed(flags.project);
    const team = teamDatabase({ ...(await settingsFrom(flags)), env: process.env });
    if (day !== undefined) await setCap(team, repository, 'day', day);
    if (month !== undefined) await setCap(team, repository, 'month', month);
    const budgets = await listBudgets(team);
    return flags.json ? printJson({ budgets: budgets.map(budgetJson) }) : print(budgetTable(budgets));
  },
});

function capFrom(flag: string, text: string | undefined): number | null | undefined {
  return text?.toLowerCase() === 'none' ? null : readFlag(flag, dollars, text);
}

/** A mistyped name would be a cap that holds nothing, so it must at least look like a repository's. */
function projectNamed(name: string): string {
  if (name !== '' && existsSync(name)) return sharedIdentity(repositoryOf(resolve(name)).identity);
  if (/^(commit|path):/.test(name)) return name;
  const identity = normaliseRemote(name);
  if (/^[^./][^/]*\/./.test(identity) && (name.includes(':') || /^[^/]*\./.test(identity)))
    return sharedIdentity(identity);
  throw new SetupError(`--project "${name}": expected a checkout, or a repository such as github.com/acme/shop`);
}
