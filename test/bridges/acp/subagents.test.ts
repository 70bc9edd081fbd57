import { expect, test } from 'vitest';
import { times } from '../../support/native.js';
import { replay } from '../../support/replay.js';

const editor = (id: number, method: string, params: object) => ({
  dir: 'editor',
  msg: { jsonrpc: '2.0', id, method, params },
});
const agent = (fields: object) => ({ dir: 'agent', msg: { jsonrpc: '2.0', ...fields } });
const update = (sessionId: string, sessionUpdate: string, fields: object) =>
  agent({ method: 'session/update', params: { sessionId, update: { sessionUpdate, ...fields } } });
const start = (parent: string, sessionId: string) => update(parent, 'subagent_update', { sessionId });
const cost = (session: string, amount: number) =>
  update(session, 'usage_update', { cost: { amount, currency: 'USD' } });
const calls = (session: string, count: number) =>
  times(count, (n) => update(session, 'tool_call', { toolCallId: `t${n}`, status: 'completed', rawInput: { n } }));
const hello = (protocolVersion = 1) => [
  editor(1, 'initialize', { protocolVersion }),
  agent({ id: 1, result: { protocolVersion } }),
];
const prompt = editor(3, 'session/prompt', { sessionId: 'main', prompt: [] });
const done = agent({ id: 3, result: { stopReason: 'end_turn' } });
const summaryOf = async (lines: object[], limits = {}) => (await replay(lines, { bridge: 'acp', limits })).summary;

test("a sub-agent's calls count at any depth, and after its parent's turn", async () => {
  const nested = [start('main', 'a'), start('a', 'b'), ...calls('b', 2)];
  expect(await summaryOf([...hello(), prompt, ...nested, done, ...calls('a', 3)])).toMatchObject({ tool_calls: 5 });
});

test("a sub-agent's calls reach a limit", async () => {
  const lines = [...hello(), prompt, start('main', 'a'), ...calls('a', 20), done];
  expect((await summaryOf(lines, { max_tool_calls: 5 })).stop_reason).toBe('max_tool_calls');
});

test("a loaded session's sub-agents are history until a prompt puts them to work", async () => {
  const load = [
    editor(2, 'session/load', { sessionId: 'main' }),
    start('main', 'a'),
    ...calls('a', 9),
    agent({ id: 2, result: {} }),
  ];
  expect((await summaryOf([...hello(), ...load, prompt, ...calls('a', 2), done])).tool_calls).toBe(2);
});

test.each([
  ['leaves out', 1, 6],
  ['may include', 7, 7],
])("a parent's cost that %s its sub-agents' counts them once", async (_, parent, usd) => {
  const children = [start('main', 'a'), start('main', 'b'), cost('a', 1), cost('b', 3), cost('a', 2)];
  const summary = await summaryOf([...hello(), prompt, ...children, cost('main', parent), done]);
  expect(summary.cost).toEqual({ usd, basis: 'reported' });
});

test('another version of the protocol is named, and never gives a complete zero', async () => {
  const summary = await summaryOf([...hello(2), prompt, agent({ id: 3, result: {} }), ...calls('main', 2)]);
  expect(summary).toMatchObject({ tool_calls: 2, tokens: { complete: false }, cost: { usd: null } });
  expect(summary.warnings).toEqual([expect.stringContaining('version 2 of ACP')]);
});
