import { expect, test } from 'vitest';
import { call, decide, end, event, usage } from '../support/native.js';
import { replay, replayAll } from '../support/replay.js';

const prices = { m: { input: 1, cache_read: 0.1, output: 10 } };
const summaryOf = async (lines: object[], options = {}) =>
  (await replay(lines, { settings: { prices }, ...options })).summary;

test('counts a repeated request once, each bucket at its highest', async () => {
  const summary = await summaryOf([1, 1, 200].map((output) => usage({ model: 'm', request: 'a', input: 100, output })));
  expect(summary).toMatchObject({ steps: 1, tokens: { input: 100, output: 200 } });
  expect(summary.cost.usd).toBeCloseTo(0.0021, 10);
});

test('adds only the unexplained part of a total', async () => {
  const requests = [100, 50].map((input) => usage({ model: 'm', input }));
  expect((await summaryOf([...requests, usage({ scope: 'run', input: 150 })])).tokens.input).toBe(150);
  expect((await summaryOf([...requests, usage({ scope: 'run', input: 170 })])).tokens.input).toBe(170);
});

test('takes the growth of running totals', async () => {
  const summary = await summaryOf([100, 100, 100, 300].map((input) => usage({ scope: 'run', input })));
  expect(summary.tokens.input).toBe(300);
});

test('charges a resumed conversation only for its new turn', async () => {
  const total = (input: number) => [usage({ conversation: 'c', scope: 'conversation', input })];
  const runs = await replayAll([total(1000), total(2500), total(2600)]);
  expect(runs.map(({ summary }) => summary.tokens.input)).toEqual([1000, 1500, 100]);
});

test('counts a total in full when the harness has begun counting anew', async () => {
  const total = (input: number) => [usage({ conversation: 'c', scope: 'conversation', input })];
  const runs = await replayAll([total(1000), total(400)]);
  expect(runs[1].summary.tokens.input).toBe(400);
});

test('prices cache reads apart, and reasoning once', async () => {
  const summary = await summaryOf([usage({ model: 'm', input: 200, cache_read: 800, output: 100, reasoning: 40 })]);
  expect(summary.cost).toEqual({ usd: 0.00128, basis: 'estimated' });
});

test('prices one-hour cache writes at twice the input rate', async () => {
  const settings = { prices: { m: { input: 3, cache_write: 3.75, output: 15 } } };
  const summary = await summaryOf([usage({ model: 'm', cache_write: 1e6, cache_write_1h: 1e6 })], { settings });
  expect(summary.cost.usd).toBe(6);
});

test('uses long-context rates for one long prompt, but not for a sum of short ones', async () => {
  // The list price is $1.25 a million, and $2.50 for a prompt above 200,000 tokens.
  const long = { model: 'gemini-2.5-pro', input: 400_000 };
  expect((await summaryOf([usage(long)])).cost.usd).toBe(1);
  expect((await summaryOf([usage({ ...long, scope: 'run' })])).cost.usd).toBe(0.5);
});

test('lets a reported total replace the estimates that it covers', async () => {
  const summary = await summaryOf([
    usage({ model: 'm', input: 1e6 }),
    usage({ model: 'm', scope: 'run', input: 1e6, cost_usd: 0.4 }),
    usage({ model: 'm', scope: 'run', input: 2e6, cost_usd: 0.9 }),
  ]);
  expect(summary.cost).toEqual({ usd: 0.9, basis: 'reported' });
});

test('never shows an unpriced model as free', async () => {
  const mystery = usage({ model: 'mystery', input: 5 });
  expect((await summaryOf([mystery])).cost).toEqual({ usd: null, basis: 'unknown', unpriced: ['mystery'] });
  expect((await summaryOf([mystery, usage({ model: 'm', input: 1e6 })])).cost).toEqual({
    usd: 1,
    basis: 'partial',
    unpriced: ['mystery'],
  });
});

test('prices usage that names no model by --model', async () => {
  expect((await summaryOf([usage({ input: 1e6 })], { model: 'm' })).cost.usd).toBe(1);
});

test('marks usage incomplete when the agent ends before it, or a placeholder stays', async () => {
  const complete = async (lines: object[]) => (await summaryOf(lines)).tokens.complete;
  expect(await complete([decide(), usage({ input: 1 }), end()])).toBe(true);
  expect(await complete([decide(), usage({ input: 1 }), decide()])).toBe(false);
  expect(await complete([...call('ls'), end()])).toBe(false);
  expect(await complete([usage({ request: 'a', output: 1, provisional: true })])).toBe(false);
  expect(await complete([usage({ input: 1 }), event('gap', { reason: 'lost' })])).toBe(false);
});
