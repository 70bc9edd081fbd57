import { expect, test } from 'vitest';
import { until } from '../../support/aac.js';
import { FIX, LARGE_USD, project, SMALL_USD, steps } from '../project.js';

const writesItsGoal = { shell: 'echo x > "$(echo "$AAC_GOAL" | head -1)"' };
const exhausted = (resets_at: number) => ({ events: [{ type: 'quota', exhausted: true, resets_at }] });

function batchOf(p: ReturnType<typeof project>, goals: string[], models = 'small') {
  const lines = goals.map((goal) => JSON.stringify({ id: goal, goal, verify: `test -e ${goal}` }));
  return ['--tasks', p.write(p.outside('tasks.jsonl'), lines.join('\n')), '--agent', 'mine', '--models', models];
}

test('a batch that a cap stopped between two tasks is found, and says to raise the cap', async () => {
  const p = project({ small: [writesItsGoal] });
  const { summary, stderr } = await p.raw([...batchOf(p, ['a', 'b']), '--max-steps', '1']);
  const id = summary.run.slice(0, 8);
  const advice = `raise the cap: aac run --resume ${id} --max-steps`;
  expect(stderr).toContain(advice);
  const listed = async () => JSON.parse((await p.run(['worktrees', 'list', '--json'])).stdout).tasks;
  expect(await listed()).toMatchObject([{ task: summary.run, status: 'stopped' }]);
  const { stdout } = await p.run(['status', id]);
  expect(stdout).toMatch(/^a +verified.*\nb +not started/m);
  expect(stdout).toContain(advice);

  const resumed = await p.raw(['--resume', 'last', '--max-steps', '2']);
  expect([resumed.exitCode, resumed.summary.run, p.calls().length]).toEqual([0, summary.run, 2]);
  expect(await listed()).toEqual([]);
});

test('running a batch again adds nothing to the saving', async () => {
  const p = project({ small: [writesItsGoal], large: [writesItsGoal] });
  await p.raw(batchOf(p, ['a'], 'small,large'));
  const again = await p.raw(batchOf(p, ['a'], 'small,large'));
  expect(again.summary.tasks[0].summary).toMatchObject({ cached: true, savings: { net_usd: 0 } });
  const { savings } = JSON.parse((await p.run(['report', '--json'])).stdout);
  expect(savings.achieved.net_usd).toBeCloseTo(LARGE_USD - SMALL_USD, 9);
});

test('--wait-for-quota resumes the conversation on the same rung after the reset', async () => {
  const p = project({ small: [exhausted(Date.now()), FIX], large: [FIX] });
  const { exitCode, summary } = await p.task(['--wait-for-quota']);
  expect([exitCode, steps(summary)]).toEqual([0, ['small fresh INCONCLUSIVE', 'small retry PASS']]);
  expect(p.calls()[1].resumed).toBe('small-0');
});

test('a batch that is interrupted while it waits for the quota can be resumed', async () => {
  const p = project({ small: [exhausted(Date.now() + 3_600_000)] });
  const { child, soFar, result } = p.startRaw([...batchOf(p, ['a', 'b']), '--wait-for-quota']);
  await until(() => soFar().stderr.includes('waiting until'));
  child.kill('SIGINT');
  const { exitCode, summary } = await result;
  expect([exitCode, summary.stop_reason, p.calls().length]).toEqual([130, 'quota', 1]);
  expect(summary.resume_command).toContain('--resume');
});
