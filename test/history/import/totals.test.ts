import { expect, test } from 'vitest';
import { ndjson } from '../../support/aac.js';
import { storeBox } from './store.js';

type Box = ReturnType<typeof storeBox>;
const T0 = Date.parse('2026-03-01T12:00:00Z');
const SONNET = 'claude-sonnet-4-5';
const gapsOf = (box: Box) => box.db.prepare("SELECT value FROM runs, json_each(summary, '$.gaps')").pluck().all();

function droidSession(box: Box, id: string, { input, models = [SONNET], at = T0, start = {} }) {
  const replies = models.map((modelId) => ({
    type: 'message',
    timestamp: new Date(at).toISOString(),
    message: { role: 'assistant', content: [], modelId },
  }));
  const place = `.factory/sessions/-shop/${id}`;
  if (input) box.write(`${place}.settings.json`, JSON.stringify({ tokenUsage: { inputTokens: input } }));
  return box.write(`${place}.jsonl`, ndjson({ type: 'session_start', id, cwd: '/shop', ...start }, ...replies));
}

test("Droid's total adds only its growth, on the day that it grew", () => {
  const box = storeBox();
  box.import(droidSession(box, 's', { input: 1000 }));
  box.import(droidSession(box, 's', { input: 2500, at: T0 + 2 * 86_400_000 }));
  expect(
    box
      .report('day')
      .rows.map(({ tokens }) => tokens.input)
      .sort(),
  ).toEqual([1000, 1500]);
});

test("Droid's total is priced as the user's own model, and says when it covers several", () => {
  const box = storeBox();
  box.write('.factory/settings.json', JSON.stringify({ customModels: [{ id: 'custom:Mine-0', model: SONNET }] }));
  box.import(droidSession(box, 's', { input: 100_000, models: ['custom:Mine-0', 'custom:Mine-0', 'gpt-5'] }));
  expect(box.total().cost.usd).toBeCloseTo(0.3);
  expect(gapsOf(box)).toEqual([expect.stringContaining('one total for several models')]);
});

test("either of Droid's two files is read without the other", async () => {
  const box = storeBox();
  const { gaps } = await box.json(['replay', droidSession(box, 'a', { input: 0 })]);
  expect(gaps).toEqual([expect.stringContaining('.settings.json')]);
  box.write('.factory/sessions/b.settings.json', JSON.stringify({ model: SONNET, tokenUsage: { inputTokens: 70 } }));
  expect(box.import(box.path('.factory')).files).toMatchObject({ read: 2, without_usage: 1, only_totals: 1 });
  expect(box.report('model').rows).toMatchObject([{ key: SONNET, tokens: { input: 70 } }]);
});

test.each([false, true])("a sub-agent of Droid counts once (its parent's run was recorded: %s)", async (isLive) => {
  const box = storeBox();
  const init = { type: 'system', subtype: 'init', session_id: 's', model: SONNET, reasoning_effort: 'none' };
  const completion = { type: 'completion', session_id: 's', usage: { input_tokens: 1300 } };
  if (isLive) await box.proxy([], { input: ndjson(init, completion) });
  droidSession(box, 's', { input: 1000, at: Date.now() });
  droidSession(box, 'child', { input: 300, at: Date.now(), start: { callingSessionId: 's' } });
  box.import(box.path('.factory'));
  expect(box.total().tokens.input).toBe(1300);
});

const said = (say: string, second: number, report: object) => ({
  type: 'say',
  say,
  ts: T0 + second * 1000,
  text: JSON.stringify(report),
});
const TASK = [
  { type: 'say', say: 'text', ts: T0, text: 'Fix the cart' },
  said('api_req_started', 1, { request: '# Current Working Directory (/shop) Files\n', tokensIn: 100, cost: 0.1 }),
  said('api_req_started', 3, { tokensIn: 200, cacheReads: 50, tokensOut: 7, cost: 0.2 }),
];
const clineTask = (box: Box, entries: object[]) => box.write('tasks/17/ui_messages.json', JSON.stringify(entries));

test("reads a task of Cline's extension, with the model of each request", () => {
  const box = storeBox();
  const model_usage = [
    { ts: T0, model_id: 'small' },
    { ts: T0 + 2000, model_id: 'large' },
  ];
  box.write('tasks/17/task_metadata.json', JSON.stringify({ model_usage }));
  box.import(clineTask(box, TASK));
  expect(box.report('model').rows).toMatchObject([
    { key: 'large', tokens: { input: 200, cache_read: 50, output: 7 }, cost: { usd: 0.2, basis: 'reported' } },
    { key: 'small', tokens: { input: 100 } },
  ]);
  expect(box.report('project').rows).toMatchObject([{ key: '/shop' }]);
});

test.each([false, true])('a request that Cline took back counts once (it was imported before: %s)', (wasImported) => {
  const box = storeBox();
  if (wasImported) box.import(clineTask(box, TASK));
  const removed = said('deleted_api_reqs', 9, { tokensIn: 200, cacheReads: 50, tokensOut: 7, cost: 0.2 });
  box.import(clineTask(box, [...TASK.slice(0, 2), removed]), { reread: true });
  expect(box.total()).toMatchObject({ tokens: { input: 300, output: 7 }, cost: { usd: expect.closeTo(0.3) } });
});

test('a task that Cline has carried over into a session counts once', () => {
  const box = storeBox();
  const messages = [
    { id: 'old', role: 'assistant', metrics: { inputTokens: 350, cacheReadTokens: 50, outputTokens: 7 } },
    { id: 'new', role: 'assistant', ts: T0 + 60_000, metrics: { inputTokens: 400, outputTokens: 1 } },
  ];
  box.import(box.write('17.messages.json', JSON.stringify({ sessionId: '17', updated_at: '', messages })));
  box.import(clineTask(box, TASK));
  expect(box.total()).toMatchObject({ runs: 1, tokens: { input: 700, cache_read: 50, output: 8 } });
});
