import { expect, test } from 'vitest';
import { call, decide, end, event, hello, times, usage } from '../support/native.js';
import { replay } from '../support/replay.js';

const step = () => [
  decide(),
  usage({ model: 's', input: 10, cache_read: 20, cache_write: 30, output: 40, cost_usd: 0.1 }),
];

test.each([
  [{ max_cost: 1 }, 10, 0],
  [{ max_cost: 0.25 }, 3, 0.05],
  [{ max_tokens: 250 }, 3, 50],
  [{ max_steps: 4 }, 4, 0],
])('stops at %o', async (limits, steps, overshoot) => {
  const { summary } = await replay([hello(), ...times(20, step)], { limits });
  expect(summary).toMatchObject({ status: 'stopped', stop_reason: Object.keys(limits)[0], steps, stop: { overshoot } });
});

test('lets a run finish that needs exactly its limit', async () => {
  const { summary } = await replay([hello(), ...times(4, step), end()], { limits: { max_steps: 4 } });
  expect(summary.status).toBe('completed');
});

test('lets a run finish whose last request crosses a cap, and says so', async () => {
  const lines = [hello(), ...times(3, step), decide({ point: 'final' }), end()];
  const { summary, decisions } = await replay(lines, { limits: { max_cost: 0.25 } });
  expect(summary).toMatchObject({ status: 'completed', warnings: [expect.stringMatching(/over a limit.*0\.05/)] });
  expect(decisions.at(-1)?.action).toBe('DONE');
});

test.each([
  ['a tool call', call('ls'), 3],
  ['requests that it does not ask for', times(9, () => step().slice(1)), 4],
])('stops an agent that goes on over a cap with %s', async (_, more, steps) => {
  const { summary } = await replay([hello(), ...times(3, step), ...more, end()], { limits: { max_cost: 0.25 } });
  expect(summary).toMatchObject({ stop_reason: 'max_cost', steps });
});

test('does not send an agent back to work with nothing left of a limit', async () => {
  const policy = { name: 'review', decide: () => ({ action: 'NUDGE' as const, reason: 'review', message: 'Again.' }) };
  const lines = [hello(), ...times(2, step), decide({ point: 'final' })];
  const { decisions } = await replay(lines, { limits: { max_steps: 2 }, policy });
  expect(decisions.at(-1)).toMatchObject({ action: 'STOP', reason: 'max_steps' });
});

test('forgets the share of a plan once its window is reset', async () => {
  const lines = [event('quota', { ts: 1e12, used: 0.9, resets_at: 1e12 - 1 }), decide()];
  expect((await replay(lines, { limits: { max_quota: 0.8 } })).summary.status).toBe('completed');
});

test('counts tool calls as steps when usage comes only at the end', async () => {
  const { summary } = await replay([...times(500, (n) => call(`ls ${n}`)), usage({ input: 1 })], {
    limits: { max_steps: 7 },
  });
  expect(summary).toMatchObject({ stop_reason: 'max_steps', tool_calls: 7 });
});

test('stops on the recorded clock for time, and for silence unless a tool is running', async () => {
  const at = (seconds: number, line: object) => ({ ...line, ts: 1e12 + seconds * 1000 });
  const [tool, result] = call('make');
  const lines = [at(0, tool), at(100, result), at(101, usage({ input: 1 })), at(200, usage({ input: 1 }))];
  expect((await replay(lines, { limits: { max_time: 90_000 } })).summary.stop).toMatchObject({
    reason: 'max_time',
    used: 100_000,
  });
  expect((await replay(lines, { limits: { max_idle: 60_000 } })).summary.stop).toMatchObject({
    reason: 'max_idle',
    used: 99_000,
  });
});

test('does not run an unpriced model under a dollar cap alone, and says how to price it', async () => {
  const lines = times(5, () => [decide(), usage({ model: 'mystery', input: 1 })]);
  const alone = (await replay(lines, { limits: { max_cost: 1 } })).summary;
  expect(alone).toMatchObject({ stop_reason: 'max_cost', steps: 1, cost: { usd: null } });
  const backed = (await replay(lines, { limits: { max_cost: 1, max_steps: 9 } })).summary;
  expect(backed).toMatchObject({ steps: 5, warnings: [expect.stringMatching(/mystery is unpriced.*prices:/)] });
});

test('holds dollar caps only for the billing that they apply to', async () => {
  const options = { settings: { limits: { max_cost: 0.15, apply_to: 'key' } } };
  const statusWhen = async (billing?: string) =>
    (await replay([hello({ billing }), ...times(3, step)], options)).summary.status;
  expect([await statusWhen('plan'), await statusWhen('key'), await statusWhen()]).toEqual([
    'completed',
    'stopped',
    'stopped',
  ]);
});

test('stops at a share of the plan, or when it is used up, with the reset time', async () => {
  const near = await replay([event('quota', { used: 0.85, resets_at: 99 }), decide()], { limits: { max_quota: 0.8 } });
  expect(near.summary.stop).toMatchObject({ reason: 'max_quota', resets_at: 99 });
  const spent = await replay([event('quota', { exhausted: true, resets_at: 99 })]);
  expect(spent.summary.stop).toEqual({ reason: 'quota', resets_at: 99 });
});

test('only advises a stop for a loop unless told to enforce it', async () => {
  const lines = times(30, () => call('npm test', { ok: false, output: 'red' }));
  const advised = (await replay(lines)).summary;
  expect(advised).toMatchObject({ status: 'completed', tool_calls: 30, decisions: { applied: 0 } });
  expect(advised.decisions.by_action.STOP).toBeGreaterThan(0);
  expect((await replay(lines, { stopLoops: true })).summary).toMatchObject({ status: 'stopped', stop_reason: 'loop' });
});
