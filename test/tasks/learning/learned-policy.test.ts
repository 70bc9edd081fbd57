import { describe, expect, test } from 'vitest';
import { learnedPolicy } from '../../../src/controller/learned/learned-policy.js';
import { planLadder } from '../../../src/controller/learned/plan.js';
import { createRun } from '../../../src/runs/open-run.js';
import { breakerFor } from '../../../src/tasks/learning/policy/breakers.js';
import { buildMemory } from '../../../src/tasks/learning/policy/build-memory.js';
import { climb } from '../../../src/tasks/learning/policy/climb.js';
import { testContext } from '../../support/replay.js';

const LADDER = ['s', 'm', 'l'];
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const seen = (rung, after, attempts, rate, usd) => ({
  rung,
  after,
  attempts,
  passes: attempts * rate,
  usd: attempts * usd,
});
/** The middle rung costs 0.8 and spares the top one's 1.0 only one time in ten. */
const memoryWith = (fields = {}) => ({
  version: 1,
  seed: 1,
  ladder: LADDER,
  statistics: [seen('s', null, 100, 0.5, 0.1), seen('m', 's', 50, 0.1, 0.8), seen('l', 'm', 45, 0.6, 1)],
  exploration_usd: 0,
  breaker: null,
  ...fields,
});
const context = await testContext({ policy: 'learned', ladder: LADDER });
const rungsTried = (memory, ladder = LADDER) =>
  climb(context, { policy: learnedPolicy, ladder, memory, attempt: () => false }).rungs;

function started(memory) {
  const [run, entries] = [createRun(context), []];
  run.watch({ name: 'test', logged: (entry) => void entries.push(entry) });
  run.start();
  const visibility = { usage: 'request', steps: 'inferred', runningTools: true };
  run.record({ type: 'session', bridge: 'native', levers: ['follow'], visibility, interactive: false });
  run.record({ type: 'memory', memory });
  const after = (...events) =>
    events
      .concat({ type: 'decide' })
      .map((event) => run.report(event))
      .at(-1).decision;
  return { after, entries };
}

describe('the learned policy', () => {
  test('skips a rung that does not pay, and says so', () => {
    const { after } = started(memoryWith());
    expect(after().resource).toBe('s');
    expect(after({ type: 'outcome', ok: false })).toMatchObject({ resource: 'l', reason: 'learned_skip_does_not_pay' });
    expect(planLadder(memoryWith()).expected_usd).toBeCloseTo(0.1 + 0.5 * 1);
  });

  test('gives each rung a fair trial, and always keeps the top one', () => {
    expect(rungsTried(memoryWith({ statistics: [] }))).toEqual(LADDER);
    expect(rungsTried(memoryWith({ statistics: [seen('s', null, 4, 0, 5), seen('m', 's', 4, 0, 5)] }))).toEqual(LADDER);
    const hopeless = [seen('s', null, 50, 0, 1), seen('m', 's', 50, 0, 1), seen('l', 'm', 50, 0, 1)];
    expect(rungsTried(memoryWith({ statistics: hopeless }))).toEqual(['l']);
  });

  test('follows the rules with no memory, an open breaker or another list of models', () => {
    expect(rungsTried(undefined)).toEqual(LADDER);
    expect(rungsTried(memoryWith({ breaker: 'overspend' }))).toEqual(LADDER);
    expect(rungsTried(memoryWith(), ['s', 'm', 'x'])).toEqual(['s', 'm', 'x']);
    expect(started(memoryWith({ breaker: 'overspend' })).after().reason).toMatch(/_breaker_overspend$/);
  });

  test('leaves outages and provider errors to the rules', () => {
    const { after } = started(memoryWith());
    after();
    expect(after({ type: 'outcome', ok: false, transient: true }).action).toBe('RETRY');
    expect(after({ type: 'outcome', ok: false, cause: 'model_unavailable' }).resource).toBe('m');
  });

  test('explores only within its budget', () => {
    const statistics = [seen('s', null, 8, 0.25, 0.3), seen('m', 's', 6, 0.5, 0.5), seen('l', 'm', 3, 1, 1)];
    const plans = (exploration_usd) =>
      times(200, (seed) => planLadder(memoryWith({ statistics, seed, exploration_usd })));
    expect(new Set(plans(0).map(({ rungs }) => rungs.join())).size).toBe(1);
    expect(new Set(plans(1).map(({ rungs }) => rungs.join())).size).toBeGreaterThan(2);
    expect(Math.max(...plans(0.05).map((plan) => plan.exploration_usd))).toBeLessThanOrEqual(0.05);
  });

  test('replays from its log alone', () => {
    for (let seed = 0; seed < 20; seed += 1) {
      const statistics = [seen('s', null, 6, 0.5, 0.5), seen('m', 's', 6, 0.5, 0.5), seen('l', 'm', 3, 1, 1)];
      const { after, entries } = started(memoryWith({ seed, statistics, exploration_usd: 1 }));
      const decisions = [after(), after({ type: 'outcome', ok: false })];
      const again = createRun(context);
      const log = JSON.parse(JSON.stringify(entries.map((entry) => entry.event)));
      expect(log.flatMap((event) => again.append(event)?.decision ?? [])).toEqual(decisions);
    }
  });
});

const past = (fields = {}) => ({
  ladder: LADDER,
  breaker: null,
  had_error: false,
  exploration_usd: 0,
  result: { solved: true, usd: 1 },
  ...fields,
});

test('memory counts attempts by what failed before, and the budget is a share of spend less what was explored', () => {
  const row = (task_id, model, resolved, cost_usd) => ({ task_id, model, resolved, cost_usd });
  const outcomes = [row('a', 's', false, 1), row('a', 'l', true, 4), row('b', 's', true, 2), row('c', 'gone', true, 9)];
  const history = [...times(9, () => past()), past({ exploration_usd: 0.2 })];
  const memory = buildMemory({ ladder: LADDER, outcomes, history, seed: 7, exploration: 0.05 });
  expect(memory.statistics).toEqual([seen('s', null, 2, 0.5, 1.5), seen('l', 's', 1, 1, 4)]);
  expect(memory.exploration_usd).toBeCloseTo(0.3);
});

describe('a breaker', () => {
  const usual = times(60, (n) => past({ result: { solved: n % 5 > 0, usd: 1 + (n % 3) } }));

  test.each([
    [null, usual],
    ['solve_rate_drop', times(12, () => past({ result: { solved: false, usd: 2 } }))],
    ['overspend', times(20, () => past({ result: { solved: true, usd: 5 } }))],
    [null, [past({ result: { solved: true, usd: 80 } })]],
    ['repeated_errors', times(3, () => past({ had_error: true, result: undefined }))],
    ['models_changed', [past({ ladder: ['s', 'l'] })]],
  ])('is %s (case %#)', (breaker, latest) => {
    expect(breakerFor([...usual, ...latest], LADDER)).toBe(breaker);
  });

  test('stays open for ten tasks, and is not opened again by what opened it', () => {
    const history = [...usual, ...times(3, () => past({ had_error: true }))];
    const states = times(15, () => {
      history.push(past({ breaker: breakerFor(history, LADDER) }));
      return history.at(-1).breaker;
    });
    expect(states).toEqual([...times(10, () => 'repeated_errors'), ...times(5, () => null)]);
  });
});
