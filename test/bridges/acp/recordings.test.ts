import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { fixture, parseLines } from '../../support/aac.js';
import { replay } from '../../support/replay.js';
import { servedTokens, truthOf } from '../opencode/truth.js';

const bothSides = (name) => fixture(`acp/${name}.ndjson`);
const agentSide = (name) =>
  parseLines(readFileSync(bothSides(name), 'utf8')).flatMap(({ from, message }) => (from === 'agent' ? [message] : []));

describe.each(Object.entries({ bothSides, agentSide }))('%s', (_, source) => {
  // The numbers are those of the requests whose tokens the agent reports.
  test.each([
    ['gemini', [1, 2, 3, 4, 5, 6, 7, 9], false],
    ['gemini-escalate', [3, 4, 5], false],
    ['gemini-mcp-eof', [1], true],
    ['opencode', [6, 8, 10], false],
    ['opencode-escalate', [6], false],
  ])('%s has the tokens of requests %j', async (name, reported, complete) => {
    const { summary } = await replay(source(name));
    const served = servedTokens(truthOf(`acp/${name}`).filter(({ n }) => reported.includes(n)));
    expect(summary).toMatchObject({ bridge: 'acp', lines: { foreign: 0 } });
    expect(summary.tokens).toEqual({ ...served, complete });
  });

  test("Gemini CLI's own loop check cuts off requests that it does not report", async () => {
    const { summary } = await replay(source('gemini-loop'));
    expect(summary.tokens).toEqual({ ...servedTokens(truthOf('acp/gemini-loop').slice(0, 4)), complete: false });
  });

  test("OpenCode's cost covers the steps whose tokens it leaves out", async () => {
    const { summary } = await replay(source('opencode'));
    // $0.01252 and $0.002494 on the small model; on the large one, 6,100 input, 4,200 cached and 111 output tokens.
    expect(summary.cost.usd).toBeCloseTo(0.01252 + 0.002494 + (6100 * 10 + 4200 + 111 * 20) / 1e6, 9);
    expect(summary).toMatchObject({ steps: 8, tool_calls: 5, cost: { basis: 'reported' } });
  });
});

test('Copilot has exact tokens, and the counter in its results hides no loop', async () => {
  const { summary } = await replay(bothSides('copilot'));
  expect(summary.tokens).toEqual({ ...servedTokens(truthOf('acp/copilot')), complete: true });

  const lines = readFileSync(bothSides('copilot'), 'utf8').split('\n');
  const call = lines.filter((line) => line.includes('call_1_0')).join('\n');
  const again = (n) => call.replaceAll('call_1_0', `call_${n}`).replaceAll('shellId: 0', `shellId: ${n}`);
  const failing = [0, 1, 2, 3].map((n) => again(n).replace('"exitCode":0', '"exitCode":1'));
  const loop = await replay(parseLines([...lines.slice(0, 10), ...failing].join('\n')));
  expect(loop.summary.decisions.by_action.NUDGE).toBe(1);
  expect(loop.events.findLast(({ type }) => type === 'tool_result')).toMatchObject({ ok: false, exit_code: 1 });
});
