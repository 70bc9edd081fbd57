import { budgetJson, budgetTable } from '../../../runs/team/budget/budget-table.js';
import { listBudgets, type ProjectSpend, spendByProject } from '../../../runs/team/budget/caps.js';
import { teamDatabase } from '../../../runs/team/database/connection.js';
import { withLocalStore } from '../../../runs/team/local-store.js';
import { backlogLines, backlogOf } from '../../../runs/team/uploads/backlog.js';
import { plainLine } from '../../../system/text/plain-text.js';
import { type Column, formatTable } from '../../../system/text/table.js';
import { formatUsd } from '../../../system/text/units.js';
import { defineCommand } from '../../command.js';
import { settingsFrom, TRUST_OPTION } from '../../flags.js';
import { JSON_OPTION, print, printJson } from '../../output.js';

const COLUMNS: Column<ProjectSpend>[] = [
  { title: 'PROJECT', cell: ({ repository }) => repository },
  { title: 'TODAY', align: 'right', cell: ({ today_usd }) => formatUsd(today_usd) },
  { title: 'THIS MONTH', align: 'right', cell: ({ month_usd }) => formatUsd(month_usd) },
];

export default defineCommand({
  usage: ['[OPTIONS]'],
  options: (parser) => parser.options({ ...JSON_OPTION, ...TRUST_OPTION }),
  async run(flags) {
    const loaded = await settingsFrom(flags);
    const team = teamDatabase({ ...loaded, env: process.env });
    const [budgets, projects] = [await listBudgets(team), await spendByProject(team)];
    const backlog = withLocalStore(loaded.home, (db) => backlogOf(db, team.name));
    const sum = (key: 'today_usd' | 'month_usd'): number =>
      Number(projects.reduce((usd, project) => usd + project[key], 0).toFixed(10));
    const totals = { today_usd: sum('today_usd'), month_usd: sum('month_usd') };
    if (flags.json)
      return printJson({ database: team.name, ...totals, budgets: budgets.map(budgetJson), projects, ...backlog });
    const parts = [
      `${plainLine(team.name)}: ${formatUsd(totals.today_usd)} today and ${formatUsd(totals.month_usd)} this month, in UTC.` +
        '\nDollars are as reported or estimated by each runner; requests with no price are not in them.',
      budgetTable(budgets),
      projects.length > 0 ? formatTable(COLUMNS, projects) : '',
      backlogLines(backlog).join('\n'),
    ];
    return print(parts.filter(Boolean).join('\n\n'));
  },
});
