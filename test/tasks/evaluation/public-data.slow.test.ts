import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { SHARED, sandbox } from '../../support/aac.js';

const [OUTCOMES, TRAJECTORIES] = ['outcomes.csv', 'trajectories.jsonl'].map((name) => join(SHARED, 'data', name));
const TOP_TWO = 'sonnet-4-5-20250929,claude-opus-4-5-20251101';

async function strategy(name: string, ...flags: string[]) {
  const report = await sandbox().json(['benchmark', '--outcomes', OUTCOMES, '--false-pass', '10%', ...flags]);
  return report.results[0].strategies.find((found) => found.name === name);
}

describe.skipIf(!existsSync(OUTCOMES))('on public records of real runs', { timeout: 180_000 }, () => {
  test('a ladder fitted on other tasks saves 70%, within a point of the best model', async () => {
    const { saving, solve_rate_change } = await strategy('fitted_ladder', '--repeats', '4');
    expect(saving.mean).toBeGreaterThan(0.7);
    expect(solve_rate_change.mean).toBeGreaterThan(-0.01);
  });

  test('the learned policy saves half from a cold start', async () => {
    const learned = await strategy('learned_policy', '--models', `deepseek-v3.2-reasoner,gpt-5-mini,${TOP_TWO}`);
    expect(learned.saving.mean).toBeGreaterThan(0.5);
    expect(learned.solve_rate_change.mean).toBeGreaterThan(-0.02);
  });

  test('the learned policy gives up a ladder that loses money', async () => {
    expect((await strategy('learned_policy', '--models', TOP_TWO)).late.saving).toBeGreaterThan(-0.05);
  });

  test('the loop rules leave solved runs alone, and catch all that the plain rule does', async () => {
    const report = await sandbox().json(['benchmark', '--trajectories', TRAJECTORIES]);
    expect(report).toMatchObject({ solved: 383, missed: 0, rules: { solved_stopped: 0 } });
    expect(report.rules.solved_nudged).toBeLessThanOrEqual(3);
  });
});
