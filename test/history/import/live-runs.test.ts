import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fixture, ndjson, until } from '../../support/aac.js';
import { storeBox } from './store.js';
import { MODEL, transcript } from './transcript.js';

const recording = (name: string) => ({ input: readFileSync(fixture(name)) });
const CLAUDE = { input: 65, cache_read: 53600, cache_write: 13340, output: 355 };

test.each(['before', 'after'])('a transcript that is imported %s its stream counts once', async (when) => {
  const box = storeBox();
  if (when === 'before') box.import(fixture('claude/fix-test.transcript.jsonl'));
  await box.proxy([], recording('claude/fix-test.ndjson'));
  if (when === 'after') expect(box.import(fixture('claude/fix-test.transcript.jsonl')).requests.added).toBe(0);
  expect(box.total()).toMatchObject({ runs: 1, tokens: CLAUDE, cost: { usd: 0.0023875, basis: 'reported' } });
});

test.each(['before', 'after'])('a rollout that is imported %s the totals of its turns counts once', async (when) => {
  const [box, alone] = [storeBox(), storeBox()];
  const rollout = fixture('codex/exec-resume.rollout.jsonl');
  alone.import(rollout);
  if (when === 'before') box.import(rollout);
  for (const turn of [1, 2, 3]) await box.proxy([], recording(`codex/exec-resume.${turn}.jsonl`));
  if (when === 'after') box.import(rollout);
  expect(box.report('model').rows).toEqual(alone.report('model').rows);
});

test('requests that the stream names otherwise than the log count once', async () => {
  const box = storeBox();
  const lines = readFileSync(fixture('codex/app-midturn-switch.jsonl'), 'utf8').trim().split('\n');
  const messages = lines.map((line) => JSON.parse(line)).map((line) => line.msg ?? line.message);
  const { summary } = await box.proxy([], { input: ndjson(...messages) });
  expect(summary.tokens.output).toBeGreaterThan(0);
  box.import(fixture('codex/app-midturn-switch.rollout.jsonl'));
  box.import(fixture('codex/app-midturn-switch.rollout.jsonl'), { reread: true });
  expect(summary.tokens).toMatchObject(box.total().tokens);
});

test('an import in the middle of a run explains the total that comes later, and not with older requests', async () => {
  const box = storeBox();
  const { child, result } = box.startProxy(['--bridge', 'claude'], { input: null });
  const message = { id: 'now', model: MODEL, content: [], usage: { input_tokens: 100, output_tokens: 1 } };
  child.stdin.write(ndjson({ type: 'assistant', session_id: 's', message }));
  await until(() => box.total().requests === 1);

  const earlier = transcript('s').step({ id: 'earlier', input: 5000, output: 500 });
  const now = transcript('s', { start: Date.now() - 1000 }).step({ id: 'now', input: 100, output: 50 });
  box.import(box.log('s.jsonl', earlier, now));
  const own = { [MODEL]: { inputTokens: 130, outputTokens: 53, costUSD: 1 } };
  child.stdin.end(ndjson({ type: 'result', session_id: 's', modelUsage: own, model_usage_since_last_result: own }));
  const { summary } = await result;

  expect(box.report().rows).toMatchObject([
    { key: summary.run, tokens: { input: 130, output: 53 }, cost: { usd: 1 } },
    { tokens: { input: 5000, output: 500 } },
  ]);
});

test.each(['a-fork', 'z-fork'])(
  "%s is settled by its own total, though the original's live rows were short",
  async (name) => {
    const box = storeBox();
    const message = { id: 'one', model: MODEL, content: [], usage: { input_tokens: 100, output_tokens: 1 } };
    const own = { [MODEL]: { inputTokens: 100, outputTokens: 50, costUSD: 1 } };
    const result = { type: 'result', session_id: 's', modelUsage: own, model_usage_since_last_result: own };
    const start = Date.now() - 1500;
    await box.proxy(['--bridge', 'claude'], { input: ndjson({ type: 'assistant', session_id: 's', message }, result) });
    const [origin, fork] = [transcript('s', { start }), transcript(name, { start })];
    const shared = { id: 'one', input: 100, output: 50 };
    const later = transcript(name, { start: start + 600_000 }).step({ id: 'two', input: 200, output: 20 });
    box.import([
      box.log('1.jsonl', origin.step(shared)),
      box.log('2.jsonl', fork.step(shared), later, fork.total(300, 70, 3)),
    ]);
    expect(box.total()).toMatchObject({ tokens: { input: 300, output: 70 }, cost: { usd: 3, basis: 'reported' } });
  },
);
