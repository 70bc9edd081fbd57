import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseLines, sandbox } from '../support/aac.js';

test('tells its story through the real controller, and stores nothing', async () => {
  const box = sandbox();
  const { exitCode, stdout, stderr } = await box.run(['demo', '--summary', 'summary.json']);
  const summary = JSON.parse(box.read('summary.json'));
  const usage = parseLines(stdout).filter((event) => event.type === 'usage');
  expect(usage.map((event) => event.model)).toEqual([...Array(6).fill('demo-small'), ...Array(4).fill('demo-large')]);
  expect(summary.decisions.by_action).toEqual({
    CALL_DETERMINISTIC_TOOL: 1,
    RUN_SMALL_MODEL: 5,
    NUDGE: 1,
    RUN_LARGE_MODEL: 4,
    DONE: 1,
  });
  const usd = usage.map(
    (u) =>
      ((u.input + 5 * u.output + 0.1 * u.cache_read + 1.25 * u.cache_write) * (u.model === 'demo-large' ? 5 : 1)) / 1e6,
  );
  expect(summary.cost.usd).toBeCloseTo(
    usd.reduce((a, b) => a + b),
    9,
  );
  expect(stderr).toMatch(/^aac: demo: /);
  expect(existsSync(box.home)).toBe(false);
  expect(exitCode).toBe(0);
});

test("is the same whatever the user's settings and nesting", async () => {
  const box = sandbox();
  const clean = await box.run(['demo']);
  box.write('aac.yaml', 'limits: [not, valid');
  box.write(join(box.home, 'aac.yaml'), 'limits: {max_steps: 1}');
  const { stdout, exitCode } = await box.run(['demo'], { env: { AAC_DEPTH: '3' }, input: null });
  expect({ stdout, exitCode }).toEqual({ stdout: clean.stdout, exitCode: 0 });
  expect(readdirSync(box.home)).toEqual(['aac.yaml']);
});
