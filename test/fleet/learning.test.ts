import { expect, test } from 'vitest';
import { FIX, project, WRONG } from '../tasks/project.js';
import { PATIENT, SHOP, usePostgres } from './team.js';

const newTeam = usePostgres();

test("a fresh machine learns from the team's tasks, and one that ran them counts each once", async () => {
  const team = await newTeam();
  const env = { AAC_TEAM_URL: team.url };
  const [first, second] = [1, 2].map(() => {
    const machine = project({ small: [WRONG], large: [FIX] }, { settings: { team: PATIENT } });
    machine.sh(`git remote add origin https://${SHOP}.git`);
    return machine;
  });
  const tasksKnownTo = async (machine, ...flags) =>
    JSON.parse((await machine.run(['ladder', '--json', ...flags], { env })).stdout).tasks;
  await Promise.all([1, 2, 3, 4, 5, 6].map(() => first.task(['--no-apply', '--no-reuse'], { env })));

  expect([await tasksKnownTo(first, '--team'), await tasksKnownTo(second, '--team')]).toEqual([6, 6]);
  expect(await tasksKnownTo(second)).toBe(0);
  const { summary } = await second.task(['--policy', 'learned', '--no-reuse'], { env });
  expect(summary.attempts.map(({ rung }) => rung)).toEqual(['large']);
});
