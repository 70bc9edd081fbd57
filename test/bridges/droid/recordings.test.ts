import { expect, test } from 'vitest';
import { droid } from '../../../bridges/droid/index.js';
import { fixture } from '../../support/aac.js';
import { replay } from '../../support/replay.js';
import { servedTokens, truthOf } from '../opencode/truth.js';

test.each([
  ['fix', 'completed'],
  ['cached', 'completed'],
  ['loop', 'failed'],
  ['hooks', 'failed'],
  ['rpc', 'failed'],
])('%s is known as Droid from its stream, with the tokens that the provider served', async (name, status) => {
  const { summary } = await replay(fixture(`droid/${name}.ndjson`));
  const requests = truthOf(`droid/${name}`);
  const steps = requests.filter(({ kind }) => kind === 'step').length;
  expect(summary).toMatchObject({ bridge: 'droid', status, steps, lines: { foreign: 0 } });
  // With this provider, Droid does not say how much of the output was reasoning.
  expect(summary.tokens).toEqual({ ...servedTokens(requests), reasoning: 0, complete: true });
});

test('JSON-RPC names the model of each step, and the default in the first line of a stream is not believed', async () => {
  expect((await replay(fixture('droid/rpc.ndjson'))).summary.models).toEqual(['custom:cheap', 'custom:strong']);
  expect((await replay(fixture('droid/fix.ndjson'))).summary.models).toEqual(['unknown']);
});

test('a loop is noticed although the model words each call anew', async () => {
  const step = (id: string) => [
    {
      type: 'tool_call',
      id,
      messageId: id,
      toolName: 'Execute',
      parameters: { command: 'make', summary: `Try ${id}` },
    },
    { type: 'tool_result', id, isError: true, error: { message: 'No rule' } },
  ];
  const init = { type: 'system', subtype: 'init', session_id: 's', model: 'm', reasoning_effort: 'none' };
  expect((await replay([init, ...['a', 'b', 'c'].flatMap(step)])).summary.decisions.by_action.NUDGE).toBe(1);
});

test('a task is warned that edits may need a flag', async () => {
  const flags = (...args: string[]) => droid.flagsToEdit?.({ command: ['droid', 'exec', ...args] });
  expect(await flags()).toEqual({ perhaps: ['--auto', 'low'] });
  expect(await flags('--auto', 'high')).toBeUndefined();
});
