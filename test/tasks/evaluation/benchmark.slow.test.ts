import { describe, expect, test } from 'vitest';
import { ndjson, sandbox } from '../../support/aac.js';
import { csvOf, easiest, rowsOf } from '../learning/outcomes.js';

const named = (result) => Object.fromEntries(result.strategies.map((strategy) => [strategy.name, strategy]));
const figures = ({ solve_rate, cost_usd }) => [solve_rate.mean, cost_usd.mean].map((n) => Number(n.toFixed(6)));

function withOutcomes(rows) {
  const box = sandbox();
  box.write('o.csv', csvOf(rows));
  return { box, flags: ['benchmark', '--outcomes', 'o.csv', '--repeats', '2'] };
}

describe('--outcomes', () => {
  const rows = rowsOf(100, { cheap: [0.1, easiest(6)], near: [0.9, easiest(9)], top: [2, easiest(9)] });

  test('gives the figures that follow by hand, at each false-pass rate', async () => {
    const { box, flags } = withOutcomes([...rows, ...rowsOf(101, { cheap: [1, easiest(0)] }).slice(100)]);
    const report = await box.json([...flags, '--models', 'cheap,near']);
    expect(report).toMatchObject({ simulated: false, tasks: 100, tasks_left_out: 1 });
    expect(report.results.map((result) => result.false_pass)).toEqual([0, 0.1, 0.25, 0.5]);
    const [perfect, , , half] = report.results.map(named);
    expect(figures(perfect.fitted_ladder)).toEqual([0.9, 0.46]);
    expect(figures(perfect.always_top)).toEqual([0.9, 0.9]);
    expect(figures(perfect.always_cheapest)).toEqual([0.6, 0.1]);
    expect(figures(perfect.random_mix)).toEqual([0.735, 0.46]);
    expect(figures(perfect.oracle)).toEqual([0.9, 0.34]);
    expect(figures(half.given_ladder)).toEqual([0.75, 0.28]);
    expect(half.fitted_ladder.models).toEqual(['near']);
    // A share of 0.9 among 100 tasks has a standard error of 0.03.
    expect(perfect.always_top.solve_rate.low).toBeCloseTo(0.9 - 1.96 * 0.03, 1.5);
    expect(perfect.always_top.solve_rate.high).toBeCloseTo(0.9 + 1.96 * 0.03, 1.5);
  });

  test('prints a loss as a loss, and subtracts the measured overhead', async () => {
    const { box, flags } = withOutcomes(rowsOf(50, { near: [0.9, easiest(7)], top: [1, easiest(8)] }));
    const { stdout } = await box.run([...flags, '--models', 'near,top', '--false-pass', '0']);
    expect(stdout).toContain('NET_SAVINGS_NEGATIVE: "aac: every rung" costs 20.0% more');
    const dear = await box.json([...flags, '--false-pass', '0', '--hourly-rate', '3600000']);
    const { fitted_ladder } = named(dear.results[0]);
    expect(fitted_ladder.cost_usd.mean).toBeCloseTo(1 + fitted_ladder.overhead_ms, 6);
    expect(fitted_ladder.warning).toBe('NET_SAVINGS_NEGATIVE');
  });

  test("runs the user's policy through the controller", async () => {
    const { box, flags } = withOutcomes(rows);
    box.write('p.mjs', "export default { decide: ({ candidates }) => ({ ...candidates[1], reason: 'top' }) };");
    const report = await box.json([...flags, '--models', 'cheap,top', '--false-pass', '0', '--policy', './p.mjs']);
    expect(figures(named(report.results[0]).given_ladder)).toEqual([0.9, 2]);
  });

  test("plots every strategy, with a model's name as text", async () => {
    const { box, flags } = withOutcomes(rowsOf(30, { '<script>&': [0, easiest(6)], top: [1, easiest(9)] }));
    await box.run([...flags, '--svg', 'plot.svg']);
    expect(box.read('plot.svg')).toMatch(/^<svg .*10% of failures.*&#60;script&#62;&#38;.*aac: fitted ladder.*oracle/s);
    expect(box.read('plot.svg')).not.toMatch(/NaN|Infinity|<script/);
  });
});

test('--tasks is labelled as simulated, and its seed fixes its figures', async () => {
  const box = sandbox();
  const flags = ['benchmark', '--tasks', '30', '--repeats', '2', '--false-pass', '10%'];
  const at = async (seed) => (await box.json([...flags, '--seed', seed])).results[0].strategies.map(figures);
  const [first, again, other] = await Promise.all([at('1'), at('1'), at('2')]);
  expect(again).toEqual(first);
  expect(other).not.toEqual(first);
  expect((await box.run(flags)).stdout).toMatch(/^SIMULATED/);
});

describe('--trajectories', () => {
  const run = (resolved, count, step) => ({ resolved, steps: Array.from({ length: count }, (_, n) => step(n)) });
  const failing = (output) => ({ tool: 'bash', args: 'npm test', output, is_error: true });
  const working = (args) => ({ tool: 'bash', args, output: 'ok', is_error: false });

  test('holds the loop rules against the plain rule', async () => {
    const box = sandbox();
    const runs = [
      run(false, 20, () => failing('1 failed')),
      run(false, 20, (n) => (n % 2 ? failing(`1 failed in 0.${n}s`) : working('ls'))),
      run(false, 20, (n) => (n % 3 ? working(`cat ${n % 3}`) : failing('1 failed'))),
      run(true, 3, (n) => failing(`${3 - n} failed`)),
      run(true, 20, (n) => working(`cat ${n}`)),
    ];
    box.write('runs.jsonl', ndjson(...runs));
    expect(await box.json(['benchmark', '--trajectories', 'runs.jsonl'])).toMatchObject({
      runs: 5,
      failed_steps: 60,
      rules: { failed_caught: 3, steps_saved: 12 + 12 + 8, solved_nudged: 0, solved_stopped: 0 },
      plain_rule: { failed_caught: 2, steps_saved: 17 + 14, solved_stopped: 1 },
      missed: 1,
    });
  });

  test('names the line that is wrong', async () => {
    const box = sandbox();
    box.write('runs.jsonl', ndjson(run(true, 1, working), { steps: [] }));
    const { exitCode, stderr } = await box.run(['benchmark', '--trajectories', 'runs.jsonl']);
    expect([exitCode, stderr]).toEqual([125, expect.stringContaining('line 2: resolved')]);
  });
});
