import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { storeBox } from '../../history/import/store.js';
import { fixture, parseLines } from '../../support/aac.js';
import { replay } from '../../support/replay.js';
import { servedTokens, truthOf } from '../opencode/truth.js';

const open = (file: string) =>
  file.endsWith('.gz')
    ? { chunks: [gunzipSync(readFileSync(fixture(`copilot/${file}`)))] }
    : fixture(`copilot/${file}`);
const requestsOf = (file: string) => truthOf(`copilot/${file.replace(/\.(session|ndjson).*/, '')}`);
const line = (type: string, data: object = {}) => ({ type, data, timestamp: '2026-05-01T10:00:00Z', parentId: null });
const START = line('session.start', { sessionId: 's', selectedModel: 'm' });
const ASK = line('user.message', { content: 'Fix it' });
const turn = (outputTokens?: number) => [ASK, line('assistant.message', { outputTokens }), line('assistant.turn_end')];
const shutdown = (count: number, inputTokens: number) =>
  line('session.shutdown', { modelMetrics: { m: { requests: { count }, usage: { inputTokens } } } });

test.each([
  'fix.session.jsonl',
  'cached.session.jsonl',
  'loop.session.jsonl.gz',
  'resumed-1.0.34.session.jsonl',
  'resumed-1.0.80.session.jsonl',
])('the log %s has the tokens that the provider served, in a replay and in an import', async (file) => {
  const [{ summary }, requests] = [await replay(open(file)), requestsOf(file)];
  expect(summary).toMatchObject({ bridge: 'copilot', status: 'completed', steps: requests.length, models: ['cheap'] });
  expect(summary.tokens).toEqual({ ...servedTokens(requests), complete: true });
  expect(summary.decisions.by_action.NUDGE).toBe(file.startsWith('loop') ? 1 : undefined);
  const box = storeBox();
  box.import(fixture(`copilot/${file}`));
  expect(box.total().tokens).toMatchObject(servedTokens(requests));
});

test.each([
  ['fix.ndjson', 'completed'],
  ['cached.ndjson', 'completed'],
  ['loop.ndjson.gz', 'completed'],
  ['hooks.ndjson', 'completed'],
  ['levers.ndjson', 'failed'],
])('the stream %s has every step, and says that it has no tokens', async (file, status) => {
  const { summary, events } = await replay(open(file));
  const steps = requestsOf(file).length;
  expect(summary).toMatchObject({
    bridge: 'copilot',
    status,
    steps,
    tokens: { complete: false },
    lines: { foreign: 0 },
  });
  expect(events.find(({ type }) => type === 'gap').reason).toContain('no token counts');
  expect(summary.decisions.by_action.NUDGE).toBe(file.startsWith('loop') ? 1 : undefined);
});

test('a log with only totals counts once however often it is imported as it grows', () => {
  const box = storeBox();
  const lines = parseLines(readFileSync(fixture('copilot/resumed-1.0.34.session.jsonl'), 'utf8'));
  for (let end = 1; end <= lines.length; end += 1) box.import(box.log('events.jsonl', lines.slice(0, end)));
  expect(box.total().tokens).toMatchObject(servedTokens(requestsOf('resumed-1.0.34')));
});

test('a total that is higher than the one before it may still have begun anew', async () => {
  const resume = line('session.resume');
  const { summary } = await replay([
    START,
    ...turn(),
    shutdown(1, 100),
    resume,
    ...turn(),
    ...turn(),
    shutdown(2, 500),
  ]);
  expect(summary.tokens).toMatchObject({ input: 600, complete: true });
});

test('replies that no total covers are incomplete, with the output that is known', async () => {
  const killed = await replay([START, ...turn(7)]);
  expect(killed.summary.tokens).toMatchObject({ output: 7, complete: false });
  const resumed = await replay([START, ...turn(), line('session.resume'), ...turn(), shutdown(1, 100)]);
  expect(resumed.summary.tokens).toMatchObject({ input: 100, complete: false });
});

test("AI credits are Copilot's own price, and cache writes are a part of its input", async () => {
  const usage = { inputTokens: 21_080, cacheWriteTokens: 21_070, copilotUsage: { totalNanoAiu: 2_655_750_000 } };
  const { summary } = await replay([START, ASK, line('session.usage_record', { usage: { model: 'm', ...usage } })]);
  expect(summary).toMatchObject({ tokens: { input: 10, cache_write: 21_070 }, cost: { usd: 0.0265575 } });
});

test.each([
  ['a signal', shutdown(0, 0), { transient: true }],
  ['an abort', line('abort'), { transient: true }],
  ['a refused request', line('session.error', { message: 'Bad', statusCode: 400 }), { transient: true }],
  ['a missing model', line('session.error', { message: 'No', statusCode: 404 }), { cause: 'model_unavailable' }],
])('%s fails the run, and not by the fault of the model', async (_, last, outcome) => {
  const { summary, events } = await replay([START, ASK, last]);
  expect(summary.status).toBe('failed');
  expect(events.find(({ type }) => type === 'outcome')).toMatchObject(outcome);
});
