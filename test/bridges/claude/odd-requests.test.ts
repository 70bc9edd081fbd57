import { expect, test } from 'vitest';
import { replay } from '../../support/replay.js';

const MODEL = 'claude-sonnet-4-6';
let lines = 0;
const line = (type: string, fields: object) => ({ type, sessionId: 's', uuid: `u${++lines}`, ...fields });
const user = () => line('user', { message: { content: [{ type: 'tool_result', tool_use_id: 't', content: 'ok' }] } });
const reply = (id: string, usage: object, message: object = {}, fields: object = {}) =>
  line('assistant', {
    message: { id, model: MODEL, content: [], stop_reason: 'tool_use', usage, ...message },
    ...fields,
  });
const summaryOf = async (all: object[]) => (await replay(all, { bridge: 'claude' })).summary;
const counts = (input_tokens: number, output_tokens = 10) => ({ input_tokens, output_tokens });

test.each([
  ['growing prompts', 'msg_0', [100, 200, 300], []],
  ['equal prompts', 'relay', [100, 100, 100], []],
  ['request IDs of their own', 'msg_0', [100, 100, 100], ['a', 'b', 'c']],
])('replies with one ID and %s each count once', async (_, id, prompts, requestIds) => {
  const blocks = (size, n) => [1, 2].map(() => reply(id, counts(size), {}, { requestId: requestIds[n] }));
  const input = prompts.reduce((sum, size) => sum + size);
  const summary = await summaryOf(prompts.flatMap((size, n) => [...blocks(size, n), user()]));
  expect(summary).toMatchObject({ steps: 3, tokens: { input, output: 30 } });
});

test('a result between two blocks of one reply does not split it', async () => {
  const summary = await summaryOf([reply('msg_1', counts(100)), user(), reply('msg_1', counts(100)), user()]);
  expect(summary).toMatchObject({ steps: 1, tokens: { input: 100 } });
});

test('a sub-agent in progress lines counts once, however often a line is repeated', async () => {
  const progress = (id: string) =>
    line('progress', { data: { type: 'agent_progress', agentId: 'a', message: reply(id, counts(500)) } });
  const own = reply('msg_2', counts(500), {}, { isSidechain: true, agentId: 'a' });
  const summary = await summaryOf([
    reply('msg_1', counts(1)),
    progress('msg_2'),
    progress('msg_3'),
    progress('msg_2'),
    own,
  ]);
  expect(summary).toMatchObject({ steps: 3, tokens: { input: 1001 } });
});

test("an advisor's pass is priced at its own model, and the reply's own passes are not counted again", async () => {
  const iterations = [
    { type: 'message', ...counts(1000, 100) },
    { type: 'advisor_message', model: 'claude-opus-4-7', ...counts(10_000, 1000) },
  ];
  const advised = () => reply('msg_1', { ...counts(1000, 100), iterations });
  const summary = await summaryOf([advised(), advised()]);
  expect(summary).toMatchObject({ tokens: { input: 11_000, output: 1100 }, models: [MODEL, 'claude-opus-4-7'] });
  expect(summary.cost.usd).toBeCloseTo(0.003 + 0.0015 + 0.05 + 0.025, 10);
});

test.each([
  [{ speed: 'fast' }, {}, 1],
  [{ speed: 'standard', service_tier: 'batch' }, {}, 0.25],
  [{ speed: 'standard', service_tier: 'standard' }, { costUSD: 0.7 }, 0.7],
])('a request with %j and %j costs $%d', async (terms, fields, usd) => {
  const request = reply('msg_1', { ...counts(100_000, 0), ...terms }, { model: 'claude-opus-4-8' }, fields);
  expect((await summaryOf([request])).cost.usd).toBe(usd);
});

test.each([
  ['one token for a long text', counts(100, 1), 0.000315],
  ['no counts', counts(0, 0), null],
  ["another provider's fields", { prompt_tokens: 100, completion_tokens: 10 }, null],
])('a reply with %s is incomplete', async (_, usage, usd) => {
  const content = [{ type: 'text', text: 'A long answer. '.repeat(100) }];
  const summary = await summaryOf([reply('msg_1', usage, { content, stop_reason: 'end_turn' })]);
  expect(summary).toMatchObject({ tokens: { complete: false }, cost: { usd } });
});
