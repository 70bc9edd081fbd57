import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { serving } from '../endpoints/server/serving.js';
import { ndjson } from '../support/aac.js';
import { call, end, times, usage } from '../support/native.js';

test('promtool accepts /metrics, whose totals are whole although its labels are bounded', async () => {
  const { box, call: request } = await serving();
  const scrape = async () => {
    const { status, text } = await request('GET', '/metrics', { headers: {} });
    const checked = spawnSync('promtool', ['check', 'metrics'], { input: text, encoding: 'utf8' });
    expect([status, checked.status, checked.stdout + checked.stderr]).toEqual([200, 0, '']);
    return text.split('\n');
  };
  expect(await scrape()).toContain('aac_live_runs 0');

  const priced = times(100, (index) => usage({ model: `m${index} "\\\n`, input: 3, output: 1, cost_usd: 0.25 }));
  await box.proxy([], { input: ndjson(...priced, ...call('ls'), end()) });
  await box.proxy(['--max-steps', '1'], { input: ndjson(...times(2, () => usage({ model: 'homemade', input: 7 }))) });

  const lines = await scrape();
  const sum = (pattern: RegExp) =>
    lines.filter((line) => pattern.test(line)).reduce((total, line) => total + Number(line.split(' ').at(-1)), 0);
  expect(lines.filter((line) => line.startsWith('aac_requests_total')).length).toBe(26);
  expect([/^aac_requests_total/, /^aac_cost_usd/, /^aac_tokens_total.*"input"/].map(sum)).toEqual([102, 25, 314]);
  expect(lines).toEqual(
    expect.arrayContaining([
      'aac_runs_total{bridge="native",status="completed"} 1',
      'aac_stops_total{reason="max_steps"} 1',
      'aac_decisions_total{action="DONE"} 1',
      'aac_tool_calls_total 1',
      'aac_unpriced_requests 2',
    ]),
  );
});
