import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { acp } from '../../../bridges/acp/index.js';
import { agentEventSchema } from '../../../protocol/any-event.js';

const recorded = (name) =>
  readFileSync(`fixtures/acp/${name}.ndjson`, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const editor = (message) => ({ from: 'client', message: { jsonrpc: '2.0', ...message } });
const agent = (message) => ({ from: 'agent', message: { jsonrpc: '2.0', ...message } });
const prompt = (id, sessionId) => editor({ id, method: 'session/prompt', params: { sessionId, prompt: [] } });
const answer = (id, usage) => agent({ id, result: { stopReason: 'end_turn', usage } });
const update = (sessionId, update) => agent({ method: 'session/update', params: { sessionId, update } });
const says = (sessionId, text, sessionUpdate = 'agent_message_chunk') =>
  update(sessionId, { sessionUpdate, content: { type: 'text', text } });

function decode(lines) {
  const events = [];
  const session = acp.observe({ cwd: '/', env: {}, emit: (event) => events.push(event) });
  for (const { from, message } of lines) session[from === 'client' ? 'input' : 'decode'](message);
  session.finish();
  return Object.assign(events, { of: (type) => events.filter((event) => event.type === type) });
}

test.each([
  ['opencode', ['read', 'bash', 'edit', 'bash', 'bash'], [true, false, true, true, false]],
  [
    'gemini',
    ['read_file', 'run_shell_command', 'replace', 'run_shell_command', 'run_shell_command'],
    [true, undefined, true, undefined, false],
  ],
])('reads the tools, messages and turns of %s', (name, names, oks) => {
  const events = decode(recorded(name));
  expect(events.of('tool').map((tool) => tool.name)).toEqual(names);
  expect(events.of('tool').map(({ kind }) => kind)).toEqual(['read', 'shell', 'edit', 'shell', 'shell']);
  expect(events.of('tool')[1].input).toEqual(events.of('tool')[3].input);
  expect(events.of('tool_result').map(({ ok }) => ok)).toEqual(oks);
  expect(events.of('tool_result').at(-1).denied).toBe(true);
  expect(events.of('message')[0].text).toBe('I will read the source first.');
  expect(events.of('goal')[0].text).toBe('Fix the failing test.');
  expect(events.of('end').map(({ ok }) => ok)).toEqual([true, true, undefined, true, false]);
  expect(events.findIndex(({ type }) => type === 'end')).toBeLessThan(events.findIndex(({ type }) => type === 'usage'));
});

test('a model that is chosen in the editor is pinned', () => {
  expect(decode(recorded('gemini-escalate')).of('hello').at(-1).pinned_model).toBe('gemini-2.5-pro');
});

test('keeps sessions apart that work at once', () => {
  const usage = (inputTokens) => ({ inputTokens, outputTokens: 1, totalTokens: inputTokens + 1 });
  const lines = [prompt(1, 'a'), prompt(2, 'b'), says('a', 'A'), says('b', 'B'), says('a', 'A')];
  const events = decode([...lines, answer(2, usage(20)), answer(1, usage(10))]);
  expect(events.of('message')).toMatchObject([
    { conversation: 'b', text: 'B' },
    { conversation: 'a', text: 'AA' },
  ]);
  expect(events.of('usage')).toMatchObject([
    { conversation: 'b', input: 20 },
    { conversation: 'a', input: 10 },
  ]);
});

test.each([
  ['everything apart', { inputTokens: 200, outputTokens: 60, totalTokens: 1100 }],
  ['the cache inside the input', { inputTokens: 1000, outputTokens: 60, totalTokens: 1100 }],
  ['the thoughts inside the output', { inputTokens: 200, outputTokens: 100, totalTokens: 1100 }],
  ['both inside', { inputTokens: 1000, outputTokens: 100, totalTokens: 1100 }],
])('an unknown agent may count %s', (_, usage) => {
  const events = decode([prompt(1, 'a'), answer(1, { ...usage, cachedReadTokens: 800, thoughtTokens: 40 })]);
  expect(events.of('usage')).toMatchObject([{ input: 200, cache_read: 800, output: 100, reasoning: 40 }]);
});

test("a loaded session's history is no new work, with or without the editor's side", () => {
  const lines = [
    editor({ id: 1, method: 'session/load', params: { sessionId: 'a' } }),
    says('a', 'Old question', 'user_message_chunk'),
    update('a', { sessionUpdate: 'tool_call', toolCallId: 't', status: 'completed' }),
    says('a', 'Old answer'),
    agent({ id: 1, result: {} }),
    prompt(2, 'a'),
    says('a', 'New answer'),
    answer(2),
  ];
  for (const events of [decode(lines), decode(lines.filter(({ from }) => from === 'agent'))]) {
    expect(events.of('tool')).toEqual([]);
    expect(events.of('message')).toMatchObject([{ text: 'New answer' }]);
  }
});

test('is not taken in by MCP or by another JSON-RPC stream', () => {
  expect(acp.detectLine({ jsonrpc: '2.0', id: 1, result: { protocolVersion: 1 } })).toBe(true);
  expect(acp.detectLine({ jsonrpc: '2.0', id: 1, result: { protocolVersion: '2025-06-18' } })).toBe(false);
  expect(acp.detectLine({ jsonrpc: '2.0', method: 'thread/started' })).toBe(false);
});

test.each(['opencode', 'gemini'])('a line of %s with any value replaced gives only valid events', (name) => {
  const lines = recorded(name);
  const damage = fc.tuple(fc.nat(lines.length - 1), fc.nat(20), fc.jsonValue({ maxDepth: 2 }));
  const property = fc.property(damage, ([index, place, junk]) => {
    let count = 0;
    const { from, message } = lines[index];
    const damaged = JSON.parse(JSON.stringify(message, (key, value) => (key && count++ === place ? junk : value)));
    for (const event of decode(lines.with(index, { from, message: damaged }))) agentEventSchema.parse(event);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
