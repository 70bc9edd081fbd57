import { expect, test } from 'vitest';
import { BROKEN, CHECK, FIX, FIXED, NOTHING, project, steps, WRONG } from './project.js';

test('solves the same goal again with no model, also when it is worded politely', async () => {
  const p = project({ small: [FIX], large: [FIX] });
  expect((await p.task()).summary.experience).toBe('miss');
  p.sh('git checkout .; echo unrelated > notes');
  const { summary, stderr } = await p.raw(p.usual([], 'Please  fix the failing test.'));
  expect([p.read('sum.js'), p.calls().length]).toEqual([FIXED, 1]);
  expect(summary).toMatchObject({ cached: true, experience: 'hit', verdicts: ['PASS'], steps: 0, cost: { usd: 0 } });
  expect(summary.decisions.by_action.REUSE_EXPERIENCE).toBe(1);
  expect(summary.savings).toMatchObject({ net_usd: 0, method: 'earlier_task' });
  expect(stderr).toContain('from experience, with no model call');
});

test('retires a patch that no longer passes, and goes on from the cheapest rung', async () => {
  const p = project({ small: [FIX, NOTHING], large: [NOTHING] });
  const flags = ['--verify', `${CHECK} && test ! -e stricter`, '--repairs', '0'];
  await p.task(flags);
  p.sh('git checkout .; touch stricter');
  const { exitCode, summary } = await p.task(flags);
  expect([exitCode, p.read('sum.js'), summary.experience]).toEqual([1, BROKEN, 'rejected']);
  expect(steps(summary)).toEqual(['null reuse FAIL', 'small fresh FAIL', 'large fresh FAIL']);
  p.sh('rm stricter');
  expect((await p.task(flags)).summary.attempts[0].kind).toBe('fresh');
});

test('passes a result on as a hint when a file that the agent read has changed', async () => {
  const p = project({ small: [{ shell: `cat spec.txt; ${FIX.shell}` }] });
  p.write('spec.txt', 'add');
  await p.task(['--no-apply']);
  p.write('spec.txt', 'add, and quickly');
  expect((await p.task()).summary).toMatchObject({ cached: false, experience: 'hint' });
  expect(p.calls()[1].prompt).toMatch(/^Fix the failing test\n\n.*a \+ b/s);
});

test('passes a failed approach on as something to avoid', async () => {
  const p = project({ small: [WRONG, FIX] });
  await p.task(['--repairs', '0']);
  await p.task();
  expect(p.calls()[1].prompt).toMatch(/avoid.*sum\.js/);
});

test('--no-reuse neither reads nor stores experience', async () => {
  const p = project({ small: [FIX] });
  const experienceOf = async (...flags: string[]) => (await p.task(['--no-apply', ...flags])).summary.experience;
  expect([await experienceOf('--no-reuse'), await experienceOf(), await experienceOf('--no-reuse')]).toEqual([
    null,
    'miss',
    null,
  ]);
  expect(p.calls()).toHaveLength(3);
});

test('answers a repeated question from the cache, and says so, until the question or a file differs', async () => {
  const p = project({ small: [{ text: 'It subtracts.' }, { text: 'No such file.' }, { text: 'It adds.' }] });
  const ask = (question: string) => p.run(['run', ...p.usual(['--ask'], question)]);
  expect((await ask('What does sum.js do?')).stdout).toBe('It subtracts.\n');
  expect(await ask('what does sum.js do, please?')).toMatchObject({
    stdout: 'It subtracts.\n',
    stderr: expect.stringContaining('from the cache'),
  });
  expect((await ask('What does sub.js do?')).stdout).toBe('No such file.\n');
  p.write('sum.js', FIXED);
  expect((await ask('What does sum.js do?')).stdout).toBe('It adds.\n');
});
