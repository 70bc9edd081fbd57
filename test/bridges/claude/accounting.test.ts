import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { replay, replayAll } from '../../support/replay.js';
import { recording, reply, result } from './scripted.js';

const FOLDER = 'fixtures/claude';
const NAMES = readdirSync(FOLDER).flatMap((file) => /^(.*)\.ndjson$/.exec(file)?.[1] ?? []);
const CUT_SHORT = ['ctl-batch-timeout', 'ctl-interrupt-stream', 'signal-kill', 'signal-term'];
const NOTHING_SERVED = ['fatal-401', 'hooks-stop-failure'];

/** What the mock served. Side calls are the probes of another host's model switch, which no line shows. */
function served(name: string) {
  const { requests } = JSON.parse(readFileSync(`${FOLDER}/${name}.truth.json`, 'utf8'));
  const usages: Record<string, number>[] = requests.flatMap(({ lane, usage }) => (lane !== 'side' && usage) || []);
  const sum = (bucket: string) => usages.reduce((total, usage) => total + (usage[bucket] ?? 0), 0);
  const tokens = {
    input: sum('input_tokens'),
    cache_read: sum('cache_read_input_tokens'),
    cache_write: sum('cache_creation_input_tokens'),
    output: sum('output_tokens'),
  };
  return { steps: usages.length, tokens };
}

const summaryOf = async (lines: object[]) => (await replay(lines, { bridge: 'claude' })).summary;
const row = (inputTokens: number, costUSD: number) => ({ inputTokens, outputTokens: 10, costUSD });

test.each(NAMES.filter((name) => ![...CUT_SHORT, ...NOTHING_SERVED].includes(name)))(
  '%s counts what the mock served',
  async (name) => {
    const { summary } = await replay(`${FOLDER}/${name}.ndjson`);
    expect(summary).toMatchObject({ bridge: 'claude', ...served(name), lines: { foreign: 0, malformed: 0 } });
    expect(summary.tokens.complete).toBe(true);
  },
);

test.each(CUT_SHORT)('%s has all of its input, and says that output is missing', async (name) => {
  const { summary } = await replay(`${FOLDER}/${name}.ndjson`);
  const { output, ...prompt } = served(name).tokens;
  expect(summary.tokens).toMatchObject({ ...prompt, complete: false });
  expect(summary.tokens.output).toBeLessThan(output);
});

test.each(NOTHING_SERVED)('%s fails without a step', async (name) => {
  expect((await replay(`${FOLDER}/${name}.ndjson`)).summary).toMatchObject({ status: 'failed', ...served(name) });
});

test("a transcript has the same tokens and dollars as its run's stream", async () => {
  const { summary } = await replay(`${FOLDER}/fix-test.transcript.jsonl`);
  expect(summary).toMatchObject({ ...served('fix-test'), tool_calls: 4, cost: { basis: 'reported' } });
  expect(summary.cost.usd).toBeCloseTo(Number(recording('fix-test').at(-1)?.total_cost_usd), 9);
});

test('partial messages give exact output before the turn ends', async () => {
  expect((await summaryOf(recording('partial').slice(0, -1))).tokens).toMatchObject(served('partial').tokens);
});

test('a resumed run costs only its own request, with or without the first run on record', async () => {
  const lines = recording('resume');
  const restart = lines.findLastIndex(({ subtype }) => subtype === 'init');
  const [first, second] = [lines.slice(0, restart), lines.slice(restart)];
  const withoutDelta = (run: typeof lines) =>
    run.map((line) => ({ ...line, model_usage_since_last_result: undefined }));
  for (const runs of [[second], [first, second], [first, second].map(withoutDelta)]) {
    const summary = (await replayAll(runs)).at(-1)?.summary;
    expect(summary?.tokens).toMatchObject({ input: 13, cache_read: 13200, cache_write: 330, output: 71 });
    expect(summary?.cost.usd).toBeCloseTo(0.002881, 9);
  }
});

test('three lines that share an ID count once', async () => {
  const lines = Array(3).fill(reply('a', { input_tokens: 100 }));
  expect(await summaryOf(lines)).toMatchObject({ steps: 1, tokens: { input: 100 } });
});

test('an output of 1, 1, then 200 is 200', async () => {
  const lines = [1, 1, 200].map((output_tokens) => reply('a', { output_tokens }));
  expect((await summaryOf(lines)).tokens.output).toBe(200);
});

test('a result that repeats its messages adds nothing', async () => {
  const lines = [reply('a', { input_tokens: 100 }), reply('b', { input_tokens: 50 })];
  const { tokens } = await summaryOf([...lines, result({ usage: { input_tokens: 150 } })]);
  expect(tokens).toMatchObject({ input: 150, complete: true });
});

test('a million one-hour cache writes cost twice the input rate', async () => {
  const usage = { cache_creation_input_tokens: 1e6, cache_creation: { ephemeral_1h_input_tokens: 1e6 } };
  const settings = { prices: { 'claude-x': { input: 3, output: 15, cache_write: 3.75 } } };
  expect((await replay([reply('a', usage)], { settings })).summary.cost).toEqual({ usd: 6, basis: 'estimated' });
});

test.each([
  ['claude-sonnet-4-6[1m]', 'claude-sonnet-4-6'],
  ['claude-haiku-4-5', 'claude-haiku-4-5-20251001'],
  ['us.anthropic.claude-haiku-4-5-20251001-v1:0', 'claude-haiku-4-5-20251001'],
  ['team-default', 'some-other-model'],
])('totals under %s and replies from %s count once', async (asked, model) => {
  const modelUsage = { [asked]: row(100, 0.5), 'claude-side': row(7, 0.25) };
  const summary = await summaryOf([reply('a', { input_tokens: 100 }, { model }), result({ modelUsage })]);
  expect(summary).toMatchObject({ tokens: { input: 107, output: 20 }, cost: { usd: 0.75, basis: 'reported' } });
});

test('a request that is retried and then answered leaves the run done', async () => {
  const { decisions } = await replay(`${FOLDER}/retry-529.ndjson`);
  expect(decisions.map(({ action }) => action)).toEqual(['DONE']);
});
