import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { pi } from '../../../bridges/pi/index.js';
import { observe } from '../../../bridges/pi/observe.js';
import { fixture } from '../../support/aac.js';
import { replay } from '../../support/replay.js';
import { servedTokens, truthOf } from '../opencode/truth.js';

const open = (file: string) =>
  file.endsWith('.gz') ? { chunks: [gunzipSync(readFileSync(fixture(`pi/${file}`)))] } : fixture(`pi/${file}`);
const HEADER = { type: 'session', id: 's', timestamp: '2025-12-09T00:53:29.825Z', cwd: '/project' };
const reply = (timestamp: number, fields: object) => ({
  type: 'message',
  message: { role: 'assistant', provider: 'p', model: 'm', content: [], stopReason: 'stop', timestamp, ...fields },
});

test.each([
  ['fix.ndjson', 'completed'],
  ['fix.session.jsonl', 'completed'],
  ['cached.ndjson', 'completed'],
  ['cached.session.jsonl', 'completed'],
  ['loop.ndjson.gz', 'completed'],
  ['loop.session.jsonl', 'completed'],
  ['levers.ndjson', 'failed'],
])('%s is known as pi, with the tokens that the provider served', async (file, status) => {
  const { summary } = await replay(open(file));
  const requests = truthOf(`pi/${file.split('.')[0]}`);
  expect(summary).toMatchObject({ bridge: 'pi', status, steps: requests.length, lines: { foreign: 0 } });
  expect(summary.tokens).toEqual({ ...servedTokens(requests), complete: true });
  expect(summary.models).toEqual([...new Set(requests.map(({ model }) => `mock/${model}`))]);
  expect(summary.decisions.by_action.NUDGE).toBe(file.startsWith('loop') ? 1 : undefined);
});

test('a request has one ID in the stream and in the log', async () => {
  const ids = async (file) => (await replay(open(file))).events.flatMap(({ request }) => request ?? []);
  expect(await ids('fix.ndjson')).toHaveLength(5);
  expect(await ids('fix.session.jsonl')).toEqual(await ids('fix.ndjson'));
});

test('a log of the first version, which has no IDs, counts each reply and says that its compaction is missing', async () => {
  const usage = { input: 10, output: 1, cacheWrite: 5, cost: { total: 0 } };
  const compaction = { type: 'compaction', summary: '', firstKeptEntryIndex: 1, tokensBefore: 9 };
  const { summary } = await replay([HEADER, reply(1, { usage }), reply(2, { usage }), compaction]);
  expect(summary.tokens).toMatchObject({ input: 20, output: 2, cache_write: 10, complete: false });
  expect(summary.cost.usd).toBeNull();
});

test("summaries, cache warmings and a tool's own requests are paid for", async () => {
  const usage = (input) => ({ input, cost: { total: input / 1000 } });
  const { summary } = await replay([
    HEADER,
    reply(1, { usage: usage(1) }),
    { type: 'compaction', firstKeptEntryId: 'a', tokensBefore: 9, usage: usage(20) },
    { type: 'branch_summary', id: 'b', usage: usage(300) },
    { type: 'usage', id: 'c', provider: 'p', model: 'other', usage: usage(4000) },
    { type: 'message', message: { role: 'toolResult', toolCallId: 'd', usage: usage(50_000) } },
  ]);
  expect(summary).toMatchObject({ tokens: { input: 54_321, complete: true }, models: ['p/m', 'p/other'] });
  expect(summary.cost.usd).toBeCloseTo(54.321);
});

test.each([
  ['error', '400 Bad request', { transient: true }],
  ['error', '404 No such model', { cause: 'model_unavailable' }],
  ['aborted', 'This operation was aborted', { transient: true }],
])(
  'a reply that ends with %s (%s) fails the run, and not by the fault of the model',
  async (stopReason, errorMessage, outcome) => {
    const { summary, events } = await replay([HEADER, reply(1, { stopReason, errorMessage })]);
    expect(summary).toMatchObject({ status: 'failed', steps: 0 });
    expect(events.find(({ type }) => type === 'outcome')).toMatchObject(outcome);
  },
);

test("the resume command keeps the user's flags, and drops the prompt and the choice of a session", () => {
  const resume = (line: string) =>
    observe({ command: line.split(' '), cwd: '', env: {}, emit() {}, warn() {} })
      .resumeCommand?.('ID', 'Go')
      ?.join(' ');
  expect(resume('pi -p Fix -c -nc -xt bash @a.md')).toBe('pi -p -nc --exclude-tools bash --session ID Go');
  expect(resume('pi --mode json --no-session Fix')).toBeUndefined();
});

test("a task's prompt is never read as a file or an option", () => {
  const task = (prompt: string) => pi.taskCommand?.({ prompt, model: 'p/m@none', args: [] }).slice(3);
  expect(task('@scope/a fails')).toEqual(['--model', 'p/m', '--thinking', 'off', ' @scope/a fails']);
  expect(task('- a list')?.slice(-2)).toEqual(['--', '- a list']);
});
