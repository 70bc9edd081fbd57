import { expect, test } from 'vitest';
import { cline, droid, gemini, kilo, opencode, qwen, runProxy, testWorkspace, totalUsage } from '../rig/index.js';

const TASK = 'Fix the failing test.';
const ANSWER = { scenario: { replies: [{ shell: 'true' }, { text: 'Nothing more.' }] } };

test.each([
  { cli: gemini, command: ['gemini', '--yolo', '-o', 'stream-json', '-m', gemini.small, '-p', TASK] },
  { cli: qwen, command: ['qwen', '--yolo', '-o', 'stream-json', '-p', TASK] },
  { cli: opencode, command: ['opencode', 'run', '--format', 'json', '--title', 'Fix', TASK] },
  { cli: kilo, command: ['kilo', 'run', '--format', 'json', '--title', 'Fix', TASK] },
  { cli: cline, command: ['cline', '--json', TASK] },
  { cli: droid, command: ['droid', 'exec', '-o', 'stream-json', '--auto', 'medium', TASK] },
])('$cli.name: a run with aac and one without it count once after an import', async ({ cli, command }) => {
  const workspace = await testWorkspace(cli);
  const json = async (...args: string[]) => JSON.parse((await workspace.run(['aac', ...args, '--json'])).stdout);
  const runs = [await runProxy(workspace, [], command, ANSWER), await workspace.run(command, ANSWER)];
  for (const { exitCode, stderr } of runs) expect(exitCode, stderr).toBe(0);
  expect(await json('import')).toMatchObject({ files: { not_understood: 0 }, failures: [] });
  const { input, cache_read, output } = totalUsage(runs.flatMap(({ requests }) => requests));
  // Cline's log leaves reasoning out, so only the run with aac has it.
  const unlogged = cli === cline ? totalUsage(runs[1].requests).reasoning : 0;
  const tokens = { input, cache_read, output: output - unlogged };
  expect((await json('report')).total).toMatchObject({ runs: 2, tokens });
});
