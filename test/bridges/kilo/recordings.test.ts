import { expect, test } from 'vitest';
import { fixture } from '../../support/aac.js';
import { replay } from '../../support/replay.js';
import { servedTokens, truthOf } from '../opencode/truth.js';

test.each([
  ['fix', 'completed'],
  ['cached', 'completed'],
  ['loop', 'completed'],
  ['levers', 'failed'],
])('%s is known as Kilo from its stream, with the tokens that the provider served', async (name, status) => {
  const { summary } = await replay(fixture(`kilo/${name}.ndjson`));
  const requests = truthOf(`kilo/${name}`);
  expect(summary).toMatchObject({ bridge: 'kilo', status, steps: requests.length, lines: { foreign: 0 } });
  expect(summary.tokens).toEqual({ ...servedTokens(requests), complete: true });
});

test('a loop is noticed, and the limit that stops it gives a command for Kilo', async () => {
  expect((await replay(fixture('kilo/loop.ndjson'))).summary.decisions.by_action.NUDGE).toBe(1);
  const { summary } = await replay(fixture('kilo/loop.ndjson'), { limits: { max_steps: 2 } });
  expect(summary.resume_command).toMatch(/^kilo run --format json --session ses_/);
});

test('a step counts for the model that a router chose', async () => {
  const model = { providerID: 'kilo', modelID: 'z-ai/glm-5' };
  const part = { type: 'step-finish', reason: 'stop', time: { elapsed: 1 }, model, tokens: { input: 9, output: 1 } };
  const { summary } = await replay([{ type: 'step_finish', sessionID: 's', part }]);
  expect(summary).toMatchObject({ bridge: 'kilo', models: ['kilo/z-ai/glm-5'] });
});
