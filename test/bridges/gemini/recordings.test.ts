import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SHARED } from '../../support/aac.js';
import { replay } from '../../support/replay.js';

const FOLDER = 'fixtures/gemini';
const WILD = `${SHARED}/data/wild`;
const INCOMPLETE = ['loop', 'sigterm'];
const recordings = readdirSync(FOLDER).flatMap((file) => /^(.*)\.ndjson$/.exec(file)?.[1] ?? []);
const requestsOf = (name: string) => JSON.parse(readFileSync(`${FOLDER}/${name}.truth.json`, 'utf8')).requests;

function served(requests) {
  const sum = (field: string) => requests.reduce((total, { usage }) => total + (usage?.[field] ?? 0), 0);
  return {
    input: sum('promptTokenCount') - sum('cachedContentTokenCount'),
    cache_read: sum('cachedContentTokenCount'),
    cache_write: 0,
    output: sum('candidatesTokenCount') + sum('thoughtsTokenCount'),
    reasoning: sum('thoughtsTokenCount'),
  };
}

test.each(recordings.filter((name) => !INCOMPLETE.includes(name)))('%s counts what the mock served', async (name) => {
  const { summary } = await replay(`${FOLDER}/${name}.ndjson`);
  expect(summary).toMatchObject({ bridge: 'gemini', lines: { foreign: 0, malformed: 0 } });
  expect(summary.tokens).toEqual({ ...served(requestsOf(name)), complete: true });
});

test("the two requests that Gemini CLI's loop check cut off are a gap", async () => {
  const { summary } = await replay(`${FOLDER}/loop.ndjson`);
  expect(summary.tokens).toEqual({ ...served(requestsOf('loop').slice(0, -2)), complete: false });
});

test('a killed run has no totals, and its cost is unknown', async () => {
  const { summary } = await replay(`${FOLDER}/sigterm.ndjson`);
  expect(summary).toMatchObject({ tokens: { complete: false }, cost: { usd: null } });
});

test.each([
  ['fix', { status: 'completed', steps: 5, tool_calls: 4 }],
  ['error', { status: 'failed', steps: 1 }],
  ['auto', { models: ['gemini-3.5-flash-lite', 'gemini-3.8-flash'] }],
])('%s is summed up', async (name, expected) => {
  expect((await replay(`${FOLDER}/${name}.ndjson`)).summary).toMatchObject(expected);
});

test.each(['\n', '\r\n'])('JSON output is read across lines that end in %j', async (lineEnd) => {
  const text = readFileSync(`${FOLDER}/json-output.txt`, 'utf8').replaceAll('\n', lineEnd);
  const { summary } = await replay({ chunks: [Buffer.from(text)] }, { bridge: 'gemini' });
  const sum = (bucket: string) => requestsOf('json-output').reduce((total, { usage }) => total + usage[bucket], 0);
  const buckets = ['input', 'cache_read', 'output', 'reasoning'];
  expect(summary.tokens).toMatchObject(Object.fromEntries(buckets.map((bucket) => [bucket, sum(bucket)])));
  expect(summary).toMatchObject({ status: 'completed', lines: { malformed: 0 }, tokens: { complete: true } });
});

test.skipIf(!existsSync(WILD))('streams of older versions are understood', async () => {
  for (const file of readdirSync(WILD).filter((name) => name.startsWith('gemini'))) {
    const { stats } = JSON.parse(readFileSync(`${WILD}/${file}`, 'utf8').trim().split('\n').at(-1) ?? '');
    const { summary } = await replay(`${WILD}/${file}`);
    expect(summary).toMatchObject({ bridge: 'gemini', lines: { foreign: 0 } });
    expect(summary.tokens).toMatchObject({ input: stats.input_tokens, output: stats.output_tokens });
  }
});
