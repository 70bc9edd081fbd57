import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fixture, SHARED } from '../../support/aac.js';
import { replay, replayAll } from '../../support/replay.js';
import { served, truthOf } from './events.js';

const file = (name: string) => fixture(`codex/${name}.jsonl`);
const WILD = join(SHARED, 'data/wild');

function totalOf(name: string, run?: number) {
  const total = { input: 0, cache_read: 0, cache_write: 0, output: 0, reasoning: 0 };
  for (const request of truthOf(name).requests) {
    if (!request.usage || (run !== undefined && request.run !== run)) continue;
    for (const [bucket, count] of Object.entries(served(request.usage))) total[bucket] += count;
  }
  return total;
}

const turn = (usage) => [
  { type: 'thread.started', thread_id: 't' },
  { type: 'turn.started' },
  { type: 'turn.completed', usage },
];

test.each([
  ...['fix-test', 'fix-test-classic', 'loop', '429-then-ok', '500-then-ok'].map((name) => `exec-${name}`),
  ...['code-cell', 'mcp-todo', 'unlisted-model'].map((name) => `exec-${name}`),
  ...['basic', 'approval', 'dynamic-tool', 'errors', 'subagent', 'steer'].map((name) => `app-${name}`),
  ...['app-midturn-switch', 'app-midturn-refused', 'app-midturn-switch.rollout', 'exec-resume.rollout'],
])('%s counts all that the provider served', async (name) => {
  const { summary } = await replay(file(name));
  expect(summary).toMatchObject({ bridge: 'codex', lines: { foreign: 0, malformed: 0 } });
  expect(summary.tokens).toEqual({ ...totalOf(name.replace('.rollout', '')), complete: true });
});

test.each(['exec-429-in-stream', 'app-interrupt', 'app-interrupt.rollout', 'app-usage-duplicates.rollout'])(
  '%s counts every whole request, and says that one was cut short',
  async (name) => {
    const { summary } = await replay(file(name));
    expect(summary.tokens).toEqual({ ...totalOf(name.replace('.rollout', '')), complete: false });
  },
);

test.each(['exec-subagent', 'exec-fatal-400', 'exec-sigint.1', 'app-interrupt-clean'])(
  '%s lacks some usage, and says so',
  async (name) => {
    const { tokens } = (await replay(file(name))).summary;
    expect(tokens.complete).toBe(false);
    expect(tokens.output).toBeLessThan(totalOf(name.replace('.1', '')).output);
  },
);

test.each([
  ['exec-resume', [1, 2, 3]],
  ['app-usage-duplicates', [1, 2]],
])('each run of %s is charged only for its own requests', async (name, runs) => {
  const results = await replayAll(runs.map((run) => file(`${name}.${run}`)));
  expect(results.map(({ summary }) => summary.tokens)).toMatchObject(runs.map((run) => totalOf(name, run)));
});

test('a turn of 1,000 and a resumed total of 2,500 make the second run cost 1,500', async () => {
  const results = await replayAll([turn({ input_tokens: 1000 }), turn({ input_tokens: 2500 })]);
  expect(results.map(({ summary }) => summary.tokens.input)).toEqual([1000, 1500]);
});

test('running totals of 100, 100, 100 and 300 are 300, in two requests', async () => {
  const updates = [100, 100, 100, 300].map((inputTokens) => ({
    method: 'thread/tokenUsage/updated',
    params: { threadId: 't', turnId: 'u', tokenUsage: { total: { inputTokens } } },
  }));
  expect((await replay(updates)).summary).toMatchObject({ steps: 2, tokens: { input: 300 } });
});

test('cached input and reasoning are parts of their totals, and are priced once', async () => {
  const lines = turn({ input_tokens: 1000, cached_input_tokens: 800, output_tokens: 100, reasoning_output_tokens: 40 });
  const settings = { models: [{ id: 'm', price: { input: 1, cache_read: 0.1, output: 10 } }] };
  const { summary } = await replay([{ ...lines[0], model: 'm' }, ...lines.slice(1)], { settings });
  expect(summary.cost).toEqual({ usd: 0.00128, basis: 'estimated' });
});

test('a loop is seen under exec, and a healthy run is left alone', async () => {
  expect((await replay(file('exec-loop'))).summary.decisions.by_action).toMatchObject({ NUDGE: 1, STOP: 1 });
  expect((await replay(file('exec-fix-test'))).summary.decisions.by_action).toEqual({ CONTINUE: 4, DONE: 1 });
});

test.skipIf(!existsSync(WILD))('public streams and logs of other versions are understood', async () => {
  for (const name of readdirSync(WILD).filter((each) => each.startsWith('codex-'))) {
    const { summary } = await replay(join(WILD, name));
    expect(summary.bridge, name).toBe('codex');
    expect(summary.lines.foreign, name).toBeLessThanOrEqual(2);
  }
});
