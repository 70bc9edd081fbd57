import { expect, test } from 'vitest';
import { claudeSession } from '../endpoints/hooks/session.js';
import { PATIENT, until, usePostgres } from './team.js';

const newTeam = usePostgres();

test('a session that reports through hooks counts for the team, and is stopped at its cap', async () => {
  const team = await newTeam();
  await team.admin.run(['team', 'budget', '--daily', '1']);
  const session = claudeSession(`team: ${JSON.stringify(PATIENT)}`, team.runner());
  await session.prompt();
  expect(await session.step()).toBeUndefined();
  await session.step();
  // A sync can pass between a slow hook's start and its write. The next hook then starts another.
  await until(async () => {
    await session.hook('Notification');
    return (await team.total()) === 0.2;
  });

  expect((await team.runner().spend(0.1, 100)).summary.steps).toBe(8);
  const blocked = await until(async () => JSON.stringify(await session.prompt()));
  expect(blocked).toContain("the team's daily budget is spent");
  expect([await team.total(), (await team.uploaded()).length]).toEqual([1, 2]);
});
