import { expect, test } from 'vitest';
import { SHOP, usePostgres } from './team.js';

const newTeam = usePostgres();

test("a team's report adds up its machines, also for a period that begins inside a quarter hour", async () => {
  const team = await newTeam();
  await team.runner().spend(0.5, 2);
  await team.runner().spend(2, 1);
  const report = await team.admin.json(['report', '--team', '--by', 'project', '--since', '10m']);
  expect(report.rows).toMatchObject([{ key: SHOP, runs: 2, cost: { usd: 3 } }]);
});
