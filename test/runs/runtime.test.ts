import { expect, test } from 'vitest';
import { createRuntime } from '../../src/index.js';

test('runs the loop in process, with limits', async () => {
  const runtime = await createRuntime({ ledger: false, settings: { models: ['s', 'l'], limits: { max_cost: '$1' } } });
  expect(await runtime.decide()).toMatchObject({ action: 'RUN_SMALL_MODEL', resource: 's' });
  runtime.emit({ type: 'usage', model: 's', input: 10, cost_usd: 0.5 });
  runtime.emit({ type: 'outcome', ok: false });
  expect(await runtime.decide({ id: 'next' })).toMatchObject({ id: 'next', resource: 'l' });
  runtime.emit({ type: 'usage', model: 'l', input: 10, cost_usd: 0.5 });
  expect(await runtime.decide()).toMatchObject({ action: 'STOP', reason: 'max_cost' });
  expect(await runtime.close()).toMatchObject({ status: 'stopped', cost: { usd: 1 }, decisions: { applied: 2 } });
});

test('names a bad setting', async () => {
  await expect(createRuntime({ settings: { limits: { max_time: 'soon' } } })).rejects.toThrow(
    /limits\.max_time.*"soon"/,
  );
});
