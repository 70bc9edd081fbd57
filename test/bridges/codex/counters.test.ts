import { expect, test } from 'vitest';
import { replay } from '../../support/replay.js';

const line = (type: string, payload: object) => ({ timestamp: '2026-12-01T10:00:00Z', type, payload });
const event = (type: string, fields: object = {}) => line('event_msg', { type, ...fields });
const count = ([total, last]: number[]) =>
  event('token_count', {
    info: { total_token_usage: { input_tokens: total }, last_token_usage: { input_tokens: last } },
  });
const turn = (turn_id: string, ...lines: object[]) => [
  event('task_started', { turn_id }),
  ...lines,
  event('task_complete'),
];
const summaryOf = async (lines: object[], meta: object = {}) =>
  (await replay([line('session_meta', { id: 't', model: 'gpt-5.4', ...meta }), ...lines])).summary;

// A turn is a list of running totals, each with the size of its request.
test.each([
  ['two counters take turns, the lower first', ['5:5 9010:10 10:5 9020:10'], 30],
  ['two counters are close together', ['5:5 30:10 10:5 40:10 15:5'], 35],
  ['an old total comes again', ['10:10 30:20 10:10 60:30 30:20'], 60],
  ['totals come out of order', ['10:10 60:30 30:20'], 60],
  ['the total goes stale, and catches up', ['10:10 10:20 10:20 10:30 100:40'], 100],
  ['a count is missing', ['10:10 60:30'], 60],
  ['a turn repeats the last total', ['10:10 30:20', '30:20 60:30'], 60],
  ['a turn begins to count anew', ['10:10 30:20', '10:10 40:30'], 70],
])('%s', async (_, turns, input) => {
  const countsOf = (text: string) => text.split(' ').map((pair) => count(pair.split(':').map(Number)));
  const { tokens } = await summaryOf(turns.flatMap((text, n) => turn(`turn-${n}`, ...countsOf(text))));
  expect(tokens.input).toBe(input);
});

test("a relay's one response ID does not merge requests", async () => {
  const record = (total_tokens: number) =>
    line('token_usage_record', { response_id: 'r', usage: { input_tokens: 10 }, thread_token_usage: { total_tokens } });
  expect(await summaryOf(turn('a', ...[10, 20, 20, 30].map(record)))).toMatchObject({
    steps: 3,
    tokens: { input: 30 },
  });
});

test('each turn is priced in the tier that was set for it', async () => {
  const inTier = (service_tier: string, n: number) =>
    turn(
      service_tier,
      event('thread_settings_applied', { thread_settings: { service_tier } }),
      count([(n + 1) * 1e5, 1e5]),
    );
  const { cost } = await summaryOf(['priority', 'flex', 'default'].flatMap(inTier));
  expect(cost.usd).toBeCloseTo(0.5 + 0.125 + 0.25, 10);
});

test('a model that a local provider serves is not priced', async () => {
  const meta = { model: 'openai/gpt-oss-20b', model_provider: 'lmstudio' };
  expect((await summaryOf(turn('a', count([10, 10])), meta)).cost).toMatchObject({ usd: null, basis: 'unknown' });
});
