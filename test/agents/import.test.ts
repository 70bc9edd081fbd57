import { expect, test } from 'vitest';
import { claude, codex, runProxy, testWorkspace, totalUsage } from '../rig/index.js';

const TASK = 'Fix the failing test.';
const STREAM = ['--output-format', 'stream-json', '--verbose'];
const ANSWER = { scenario: { replies: [{ shell: 'true' }, { text: 'Nothing more.' }] } };

const CASES = [
  {
    cli: claude,
    start: ['claude', '-p', TASK, ...STREAM],
    resume: (id: string) => ['claude', '-p', 'More?', '--resume', id, ...STREAM],
    fork: (id: string) => ['claude', '-p', 'Another way?', '--resume', id, '--fork-session', ...STREAM],
  },
  {
    cli: codex,
    start: ['codex', 'exec', '--json', TASK],
    resume: (id: string) => ['codex', 'exec', 'resume', '--json', id, 'More?'],
    fork: (id: string) => ['codex', 'exec', 'fork', '--json', id, 'Another way?'],
  },
];

test.each(CASES)('$cli.name: runs with aac, without it and forked count once after an import', async (commands) => {
  const workspace = await testWorkspace(commands.cli);
  const json = async (...args: string[]) => JSON.parse((await workspace.run(['aac', ...args, '--json'])).stdout);
  const first = await runProxy(workspace, [], commands.start, { scenario: 'fix' });
  const id = first.summary.conversation ?? '';
  expect(await json('import')).toMatchObject({ files: { read: 1 }, failures: [] });
  expect((await json('report', '--by', 'run')).rows).toMatchObject([
    {
      key: first.summary.run,
      tokens: totalUsage(first.requests),
      cost: { usd: expect.closeTo(first.summary.cost.usd ?? 0, 7) },
    },
  ]);

  const runs = [
    first,
    await workspace.run(commands.resume(id), ANSWER),
    await runProxy(workspace, ['--steer'], commands.resume(id), ANSWER),
    await workspace.run(commands.fork(id), ANSWER),
  ];
  for (const { exitCode, stderr } of runs) expect(exitCode, stderr).toBe(0);
  await json('import');
  const { total } = await json('report');
  expect(total.tokens).toMatchObject(totalUsage(runs.flatMap(({ requests }) => requests)));
  await json('import', '--reread');
  expect((await json('report')).total).toEqual(total);
});
