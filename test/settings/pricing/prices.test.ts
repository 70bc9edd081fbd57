import { expect, test } from 'vitest';
import { catalogPrice } from '../../../src/settings/pricing/prices.js';
import { call, decide, event, hello, times, usage } from '../../support/native.js';
import { replay } from '../../support/replay.js';

const DECEMBER = Date.UTC(2026, 11, 1);
const JULY = Date.UTC(2026, 6, 15);

test.each([
  ['claude-sonnet-4-6', 3],
  ['claude-opus-5-5[1m]', 4],
  ['us.anthropic.claude-sonnet-4-6', 3.3],
  ['global.anthropic.claude-opus-4-6-v1', 5],
  ['eu.anthropic.claude-haiku-4-5-20251001-v1:0', 1.1],
  ['bedrock/us.anthropic.claude-sonnet-4-6', 3.3],
  ['arn:aws:bedrock:us-east-1:123456789012:inference-profile/us.anthropic.claude-sonnet-4-6', 3.3],
  ['claude-sonnet-4-5@20250929', 3],
  ['vertex_ai/claude-opus-4@20250514', 15],
  ['anthropic/claude-sonnet-4.5', 3],
  ['openrouter/anthropic/claude-opus-4.6-fast', 30],
  ['our-gateway/gpt-5.4', 2.5],
])('%s has a list price of its own', (model, input) => {
  const price = catalogPrice(model, { at: DECEMBER });
  expect([price?.input, price?.stand_in]).toEqual([input, undefined]);
});

test.each([
  ['claude-opus-9-1', 'claude-opus-5-5'],
  ['claude-haiku-9-20280101', 'claude-haiku-5-5'],
  ['us.anthropic.claude-sonnet-9-v1:0', 'claude-sonnet-5-5'],
  ['claude-haiku-9-thinking', 'claude-haiku-5-5'],
  ['gpt-9.3-astra', 'gpt-6-astra'],
  ['openai/gpt-9-sol', 'gpt-6.1-sol'],
  ['gemini-9-pro-preview', 'gemini-3.1-pro-preview'],
  ['claude-epic-9', 'claude-fable-5-1'],
  ['gpt-9-comet', 'gpt-6-astra'],
])('%s is counted at the price of %s', (model, stand_in) => {
  expect(catalogPrice(model)).toEqual({ ...catalogPrice(stand_in), stand_in });
});

test.each([
  ['home-made'],
  ['ollama/deepseek-r1'],
  ['lmstudio/openai/gpt-oss-20b'],
  ['deepseek-r1:14b'],
  ['mistral-nemo:latest'],
  ['gpt-oss-7b-tuned'],
  ['gpt-oss-20b', 'ollama'],
])('%s gets no price', (model, provider?: string) => {
  expect(catalogPrice(model, { provider })).toBeUndefined();
});

test.each([
  ['gpt-5.6-luna', JULY, undefined, 1],
  ['gpt-5.6-luna', DECEMBER, undefined, 0.2],
  ['gpt-5.5', DECEMBER, 'priority', 12.5],
  ['gpt-5.5', JULY, 'priority', 12.5],
  ['gpt-5.4', DECEMBER, 'flex', 1.25],
  ['claude-sonnet-4-6', DECEMBER, 'batch', 1.5],
  ['claude-opus-4-6', JULY, 'fast', 30],
  ['claude-opus-4-8', DECEMBER, 'fast', 10],
  ['claude-opus-9', DECEMBER, 'fast', 8],
] as const)('%s at %d in the tier %s', (model, at, tier, input) => {
  expect(catalogPrice(model, { at, tier })?.input).toBe(input);
});

test('prices each request of a run at its own date and tier, and logs a price only when it changes', async () => {
  const request = (ts: number, tier?: string) => usage({ model: 'gpt-5.6-luna', input: 100_000, ts, tier });
  const lines = [request(JULY), request(JULY + 1e8), request(DECEMBER, 'priority'), request(DECEMBER)];
  const { summary, events } = await replay(lines);
  expect(summary.cost.usd).toBeCloseTo(0.1 + 0.1 + 0.04 + 0.02, 10);
  expect(events.filter(({ type }) => type === 'price')).toHaveLength(3);
});

test('a cap holds at a stand-in, with one warning', async () => {
  const steps = times(9, (n) => [decide(), usage({ model: 'claude-opus-9', input: 100_000 }), ...call(n)]);
  const { summary } = await replay(steps, { limits: { max_cost: 1 } });
  expect(summary).toMatchObject({
    stop: { reason: 'max_cost', limit: 1 },
    cost: { basis: 'estimated', stand_ins: { 'claude-opus-9': 'claude-opus-5-5' } },
    warnings: [expect.stringMatching(/^claude-opus-9 .* claude-opus-5-5, as a stand-in/)],
  });
});

test("the harness's own figure replaces a stand-in", async () => {
  const tokens = { model: 'claude-opus-9', input: 1000 };
  const { summary } = await replay([usage(tokens), usage({ ...tokens, scope: 'run', cost_usd: 0.5 })]);
  expect(summary.cost).toEqual({ usd: 0.5, basis: 'reported' });
});

test('a model loses its list price once it turns out to be served locally', async () => {
  const named = event('conversation', { model: 'gpt-oss-20b' });
  const { summary } = await replay([named, hello({ provider: 'lmstudio' }), usage({ input: 1000 })]);
  expect(summary.cost).toEqual({ usd: null, basis: 'unknown', unpriced: ['gpt-oss-20b'] });
});
