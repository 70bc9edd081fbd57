import { expect, test } from 'vitest';
import { replay } from '../../support/replay.js';

const streams = {
  mine: {
    usage: {
      when: { kind: 'reply' },
      model: 'm',
      input: 'used.prompt',
      cache_read: 'used.cached.0',
      output: 'used.out',
      input_includes_cache: true,
    },
    tool: { when: { call: '*' }, id: 'call', name: 'tool', input: 'args' },
    tool_result: [{ when: { kind: 'done' }, id: 'of', failed: 'error', output: 'text' }],
  },
};

test('reads usage and tool events by a mapping', async () => {
  const step = [
    { kind: 'reply', m: 'x', used: { prompt: 1000, cached: [800], out: 5 } },
    { call: 1, tool: 'sh', args: 'make' },
    { kind: 'done', of: 1, error: true, text: 'no' },
  ];
  const { summary } = await replay([{ kind: 'hi' }, ...step, ...step, ...step], { settings: { streams } });
  expect(summary).toMatchObject({
    bridge: 'mine',
    steps: 3,
    tool_calls: 3,
    lines: { foreign: 1 },
    tokens: { input: 600, cache_read: 2400, output: 15 },
    decisions: { by_action: { NUDGE: 1 } },
  });
});

test('does not take a wrong path for zero tokens', async () => {
  const { summary } = await replay([{ kind: 'reply', usage: { prompt: 1 } }], { settings: { streams } });
  expect(summary).toMatchObject({ tokens: { complete: false }, cost: { usd: null } });
});
