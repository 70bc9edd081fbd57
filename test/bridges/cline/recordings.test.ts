import { expect, test } from 'vitest';
import { fixture } from '../../support/aac.js';
import { replay } from '../../support/replay.js';
import { servedTokens, truthOf } from '../opencode/truth.js';

const event = (type: string, fields = {}) => ({
  type: 'agent_event',
  event: { type, ...fields, agentId: 'a', conversationId: 'c', parentAgentId: null },
});

test.each([
  ['fix', 'completed'],
  ['cached', 'completed'],
  ['loop', 'failed'],
  ['levers', 'failed'],
])('%s is known as Cline from its stream, with the model and tokens that the provider served', async (name, status) => {
  const { summary } = await replay(fixture(`cline/${name}.ndjson`));
  const requests = truthOf(`cline/${name}`);
  const counts = { steps: requests.length, tool_calls: requests.length, lines: { foreign: 0 } };
  expect(summary).toMatchObject({ bridge: 'cline', status, models: ['cheap'], ...counts });
  expect(summary.tokens).toEqual({ ...servedTokens(requests), complete: true });
});

test('a loop is noticed', async () => {
  expect((await replay(fixture('cline/loop.ndjson'))).summary.decisions.by_action.NUDGE).toBe(1);
});

test('a token cap holds before the stream has named its model', async () => {
  const { summary } = await replay(fixture('cline/cached.ndjson'), { limits: { max_tokens: 3000 } });
  expect(summary.stop_reason).toBe('max_tokens');
  expect(summary.resume_command).toBeUndefined();
});

test('cache writes are taken out of the input, and a cost that Cline reports is kept', async () => {
  const usage = { inputTokens: 100, cacheReadTokens: 30, cacheWriteTokens: 50, outputTokens: 7, cost: 0.25 };
  const { summary } = await replay([event('usage', usage)]);
  expect(summary).toMatchObject({ tokens: { input: 20, cache_read: 30, cache_write: 50 }, cost: { usd: 0.25 } });
});

test('a signal during a request leaves the tokens incomplete', async () => {
  const { summary } = await replay([
    event('usage', { inputTokens: 10 }),
    event('iteration_start', { iteration: 2 }),
    { type: 'run_result', finishReason: 'aborted' },
    { type: 'run_aborted', reason: 'local_abort' },
  ]);
  expect(summary).toMatchObject({ status: 'failed', tokens: { input: 10, complete: false } });
});
