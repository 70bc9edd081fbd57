import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/aac.js';
import { CHECK, FIX, GOAL, LARGE_USD, NOTHING, project, SMALL_USD } from './project.js';

const BASICS = ['--agent', 'mine', '--models', 'small', '--verify', CHECK, '--no-apply', '--no-reuse'];

test('takes the goal from a file or from stdin', async () => {
  const p = project({ small: [FIX] });
  await p.raw(['--goal-file', p.write(p.outside('goal.md'), Buffer.from('\uFEFFFix\r\nit\r\n', 'utf16le')), ...BASICS]);
  await p.raw(BASICS, { input: '--fix it\n' });
  await p.raw(['-', ...BASICS], { input: 'Fix it' });
  expect(p.calls().map(({ prompt }) => prompt)).toEqual(['Fix\nit', '--fix it', 'Fix it']);
});

test('lets a rung name its own agent, and gives the arguments only to --agent', async () => {
  const p = project({ 'llama3:8b': [NOTHING], large: [FIX] });
  const agent = [process.execPath, join(ROOT, 'test/tasks/scripted-agent.mjs'), p.root];
  p.write(
    join(p.home, 'aac.yaml'),
    JSON.stringify({ agents: { mine: agent, other: [...agent, '--model={model}', '{goal}'] } }),
  );
  const flags = [
    '--agent',
    'mine',
    '--models',
    'llama3:8b,other:large',
    '--verify',
    CHECK,
    '--repairs',
    '0',
    '--',
    '-x',
  ];
  const { summary, stderr } = await p.raw([GOAL, ...flags]);
  expect(summary.rung, stderr).toBe('other:large');
  expect(p.calls().map(({ model, args }) => [model, args[0], args.length])).toEqual([
    ['llama3:8b', '-x', 2],
    ['large', '--model=large', 2],
  ]);
});

test('takes the agent, the ladder and the check from the settings, but a project’s check only once it is trusted', async () => {
  const p = project({ small: [FIX] });
  p.write('aac.yaml', `models: [small]\ntask:\n  agent: mine\n  verify: '${CHECK}'\n`);
  const { exitCode, stderr } = await p.raw([GOAL]);
  expect([exitCode, p.calls()]).toEqual([125, []]);
  expect((await p.raw([GOAL, '--trust', /--trust (\S+)/.exec(stderr)?.[1] ?? ''])).exitCode).toBe(0);
});

test('leaves the model to an agent that is given none', async () => {
  const p = project({ own: [FIX] });
  expect((await p.raw([GOAL, '--agent', 'mine', '--verify', CHECK])).summary).toMatchObject({
    rung: 'mine',
    result: 'verified',
  });
});

test.each([
  [[GOAL, '--agent', 'mine'], 'does not guess one. This project seems to test with --verify "npm test"'],
  [[GOAL, '--verify', 'true'], '--agent NAME'],
  [[GOAL, '--agent', 'nobody', '--verify', 'true'], '--agent nobody: aac cannot give it a task; use one of'],
  [BASICS, 'give a goal'],
  [[GOAL, ...BASICS, '--verify', ' '], '--verify'],
  [[GOAL, ...BASICS, '--best-of', '0'], '--best-of: expected at least 1'],
  [[GOAL, ...BASICS, '--best-of', '2', '--in-place'], 'cannot be used together'],
  [[GOAL, ...BASICS, '--schema', 'sum.js'], '--schema sum.js: '],
  [['--resume', 'abc'], 'there is no task abc'],
])('refuses %j', async (args, message) => {
  const p = project({ small: [FIX] });
  p.write('package.json', '{"scripts": {"test": "vitest"}}');
  const { exitCode, stderr } = await p.raw(args);
  expect(stderr).toContain(message);
  expect([exitCode, p.calls()]).toEqual([125, []]);
});

test('--dry-run prints the plan and its expected cost, and runs nothing', async () => {
  const p = project({ small: [NOTHING], large: [FIX] });
  const plan = async (...flags: string[]) => (await p.task(['--dry-run', ...flags])).summary;
  expect(await plan('--best-of', '2')).toMatchObject({ plan: 'search', rungs: [{ basis: 'list_price' }, {}] });
  expect(await plan('--models', 'unpriced', '--repairs', '0')).toMatchObject({ plan: 'direct', expected_usd: null });
  expect([p.calls(), existsSync(join(p.home, 'aac.db')), existsSync(join(p.home, 'tasks'))]).toEqual([
    [],
    false,
    false,
  ]);

  await p.task(['--repairs', '0', '--no-apply', '--no-reuse']);
  // After one failure in one task, the small rung is taken to fail two times in three.
  expect((await plan()).expected_usd).toBeCloseTo(SMALL_USD + (2 / 3) * LARGE_USD, 9);
  expect((await p.run(['run', ...p.usual(['--dry-run'])])).stdout).toMatch(
    /Plan: loop.*Expected cost: ~\$0.0115 \(an estimate\)/s,
  );
});
