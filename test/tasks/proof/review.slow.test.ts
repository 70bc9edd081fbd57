import { expect, test } from 'vitest';
import { openForReading } from '../../../src/store/database.js';
import { rungOutcomes } from '../../../src/store/task-records/queries.js';
import { TASKS_SCHEMA } from '../../../src/store/task-records/schema.js';
import { BROKEN, FIX, FIXED, GOAL, LARGE_USD, pause, project, SMALL_USD, steps, WRONG } from '../project.js';

const GREEN = ['--verify', 'true'];
const ACCEPT = {
  text: 'It adds now.\n```json\n{"verdict": "accept", "reason": "it adds"}\n```',
  shell: 'echo x > stray',
};
const REJECT = { text: '{"verdict": "reject", "reason": "it multiplies"}' };

test.each([[[]], [['--in-place']]])('the top rung proves a lower rung’s work, at a price, with %j', async (flags) => {
  const p = project({ small: [FIX], large: [ACCEPT] }, { git: flags.length === 0 });
  const { summary, stderr } = await p.task([...GREEN, ...flags]);
  expect(steps(summary), stderr).toEqual(['small fresh PASS', 'large review null']);
  expect(summary).toMatchObject({ proof: ['review'], rung: 'small', cost: { usd: SMALL_USD + LARGE_USD } });
  expect(summary.savings.net_usd).toBeCloseTo(-SMALL_USD, 4);
  const [work, review] = p.calls();
  expect(work.prompt).toContain('add a new test');
  expect([review.resumed, review.prompt]).toEqual([undefined, expect.stringMatching(`${GOAL}[^]*\\+exports.sum`)]);
  expect([Object.keys(p.files()), p.read('sum.js')]).toEqual([['sum.js'], FIXED]);
});

test('a rejection goes back once as a note, and then climbs', async () => {
  const other = { shell: "echo 'exports.sum = () => 5;' > sum.js" };
  const p = project({ small: [WRONG, other], large: [REJECT, { text: REJECT.text.replace('it', 'that') }, FIX] });
  const { exitCode, summary } = await p.task(GREEN);
  const rejected = (kind: string) => [`small ${kind} FAIL`, 'large review null'];
  expect(steps(summary)).toEqual([...rejected('fresh'), ...rejected('repair'), 'large fresh PASS']);
  expect(p.calls()[2]).toMatchObject({ resumed: 'small-0', prompt: expect.stringContaining('it multiplies') });
  expect([exitCode, summary.proof, p.read('sum.js')]).toEqual([0, [], FIXED]);
});

test('the same files are not reviewed twice', async () => {
  const { summary } = await project({ small: [WRONG], large: [REJECT, FIX] }).task(GREEN);
  expect(steps(summary)).toEqual(['small fresh FAIL', 'large review null', 'small repair FAIL', 'large fresh PASS']);
});

test.each([
  ['an answer in prose', [], {}, 2],
  ['--no-review', ['--no-review'], {}, 1],
  ['task.review: false', [], { task: { review: false } }, 1],
  ['--max-attempts', ['--max-attempts', '1'], {}, 1],
  ['--max-cost', ['--max-cost', String(SMALL_USD)], {}, 1],
])('%s leaves the work applied and unproven', async (_, flags, settings, calls) => {
  const p = project({ small: [FIX], large: [{ text: 'I accept this.' }] }, { settings });
  const { exitCode, summary, stderr } = await p.task([...GREEN, ...flags]);
  expect([exitCode, p.read('sum.js'), p.calls().length], stderr).toEqual([0, FIXED, calls]);
  expect(summary).toMatchObject({ result: 'verified', proof: [] });
  expect(summary.savings.net_usd).toBeLessThanOrEqual(0);
  expect(stderr).toContain('passed, unproven');
  expect(stderr).not.toMatch(/verified|saving of/);
  expect(rungOutcomes(openForReading(p.home, TASKS_SCHEMA))).toEqual([]);
});

test('unproven work is not replayed, and reviewed work is, with no second review', async () => {
  const p = project({ small: [FIX], large: [ACCEPT] });
  const again = async (...flags: string[]) => (await p.task([...GREEN, '--no-apply', ...flags])).summary;
  await again('--no-review');
  expect(await again()).toMatchObject({ experience: 'miss', proof: ['review'] });
  expect(await again()).toMatchObject({ cached: true, proof: ['review'], cost: { usd: 0 } });
});

test('an earlier result that this check cannot prove is set aside, and kept for one that can', async () => {
  const p = project({ small: [FIX] });
  await p.task(['--no-apply']);
  const { summary } = await p.task([...GREEN, '--no-apply', '--no-review']);
  expect(steps(summary)).toEqual(['null reuse FAIL', 'small fresh PASS']);
  expect((await p.task()).summary).toMatchObject({ cached: true, proof: ['check'] });
});

test('--require fails an attempt that lacks the proof, and has even the top rung reviewed', async () => {
  const p = project({ small: [FIX, FIX, FIX, ACCEPT] });
  const lacking = await p.task([...GREEN, '--require', 'new_test']);
  expect([lacking.exitCode, lacking.summary.verdicts, p.read('sum.js')]).toEqual([1, ['FAIL', 'FAIL'], BROKEN]);
  expect(p.calls()[1].prompt).toContain('no added test fails on the original');
  expect((await p.task(['--require', 'review', '--require', 'check'])).summary.proof).toEqual(['check', 'review']);
  for (const flags of [
    ['--require', 'luck'],
    ['--require', 'review', '--no-review'],
  ])
    expect((await p.task(flags)).exitCode).toBe(125);
});

test('a review that was interrupted is made again on resume, and the work is not', async () => {
  const p = project({ small: [FIX], large: [{ shell: pause('review') }, ACCEPT] });
  const { child, result } = p.startTask(GREEN);
  await p.reached('review');
  child.kill('SIGINT');
  expect([(await result).exitCode, p.read('sum.js')]).toEqual([130, BROKEN]);
  expect((await p.raw(['--resume', 'last'])).summary.proof).toEqual(['review']);
  expect(p.calls().map(({ model }) => model)).toEqual(['small', 'large', 'large']);
});

test.each(['made', 'reused'])('a patch that was %s and declined is not offered again', async (how) => {
  const p = project({ small: [FIX] });
  if (how === 'reused') await p.task(['--no-apply']);
  expect((await p.task(['--approve'], { input: 'n\n' })).summary).toMatchObject({
    applied: false,
    cached: how === 'reused',
  });
  expect((await p.task()).summary).toMatchObject({ cached: false, experience: 'miss' });
});
