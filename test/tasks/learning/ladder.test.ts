import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../../src/controller/learned/random.js';
import { openDatabase } from '../../../src/store/database.js';
import { TASKS_SCHEMA } from '../../../src/store/task-records/schema.js';
import { writeTask } from '../../../src/store/task-records/write.js';
import { repositoryOf } from '../../../src/system/repository.js';
import { SIMULATED_MODELS, simulateOutcomes } from '../../../src/tasks/evaluation/simulate.js';
import { recommendLadder } from '../../../src/tasks/learning/ladder/recommend.js';
import { byTask } from '../../../src/tasks/learning/outcomes/outcome.js';
import { tableOf } from '../../../src/tasks/learning/outcomes/table.js';
import { mean, shuffled } from '../../../src/tasks/learning/statistics.js';
import { sandbox } from '../../support/aac.js';
import { attemptRecords, taskRecord } from '../records.js';
import { csvOf, easiest, rowsOf } from './outcomes.js';

const advise = (rows, falsePass = 0, target = undefined) => recommendLadder(tableOf(rows), { falsePass, target });
const NESTED = rowsOf(200, { cheap: [0.1, easiest(6)], top: [1, easiest(9)] });

describe('the recommendation', () => {
  test('puts a cheap model first when it pays', () => {
    const { ladder, verdict, expected, rungs } = advise(NESTED);
    expect([ladder, verdict]).toEqual([['cheap', 'top'], 'ladder']);
    expect(expected.cost_usd).toBeCloseTo(0.1 + 0.4);
    expect(expected.solve_rate).toBeCloseTo(0.9, 1);
    expect(rungs[1].reached).toBeCloseTo(0.4);
  });

  test('is the top model alone when false passes would lose tasks', () => {
    expect(advise(NESTED, 0.25)).toMatchObject({ ladder: ['top'], verdict: 'single_model' });
  });

  test('is the top model alone when the first rung costs more than it saves', () => {
    expect(advise(rowsOf(200, { near: [0.8, easiest(7)], top: [1, easiest(8)] })).ladder).toEqual(['top']);
  });

  test('is the cheaper of two models that solve as much', () => {
    expect(advise(rowsOf(50, { a: [1, easiest(8)], b: [0.1, easiest(8)] }), 0.1).ladder).toEqual(['b']);
  });

  test('passes over a model that fails on the same tasks, for one that fails on others', () => {
    const models = {
      first: [0.01, easiest(5)],
      twin: [0.02, easiest(5)],
      other: [0.05, (task) => !easiest(5)(task)],
      top: [1, easiest(9)],
    };
    expect(advise(rowsOf(200, models)).ladder).toEqual(['first', 'other']);
  });

  test('meets a target, or says that nothing does', () => {
    expect(advise(NESTED, 0, 0.5)).toMatchObject({ ladder: ['cheap'], verdict: 'single_model' });
    expect(advise(NESTED, 0, 0.99)).toMatchObject({ ladder: ['cheap', 'top'], verdict: 'target_out_of_reach' });
  });

  test('says when there is too little data, and leaves out a model with a few lucky results', () => {
    expect(advise(NESTED.slice(0, 20))).toMatchObject({ ladder: ['top'], verdict: 'too_little_data' });
    expect(advise([])).toMatchObject({ ladder: [], verdict: 'too_little_data', expected: null });
    const lucky = advise([...NESTED, ...rowsOf(3, { lucky: [0.001, () => true] })]);
    expect(lucky).toMatchObject({ ladder: ['cheap', 'top'], too_few_results: ['lucky'] });
  });

  test('stays finite when models are free, or solve all or nothing', () => {
    const cases = [
      { a: [0, easiest(5)], b: [0, easiest(8)] },
      { a: [1, easiest(0)], b: [2, easiest(0)] },
      { a: [1, easiest(10)] },
    ];
    const advice = cases.map((models) => advise(rowsOf(30, models), 0.1));
    expect(advice.map(({ ladder }) => ladder)).toEqual([['b'], ['a'], ['a']]);
    expect(advice.flatMap(({ expected }) => Object.values(expected)).every(Number.isFinite)).toBe(true);
  });

  test('does not depend on the order of the rows', () => {
    const rows = simulateOutcomes(60, 3);
    expect(advise(shuffled(rows, seededRandom(1)), 0.1)).toEqual(advise(rows, 0.1));
  });

  test('judges a top rung that saw only the tasks that cheaper ones failed', () => {
    const rows = simulateOutcomes(1000, 5);
    const climbed = [...byTask(rows).values()].flatMap((tries) =>
      tries.filter((_, place) => !tries.slice(0, place).some((row) => row.resolved)),
    );
    const { model } = SIMULATED_MODELS.at(-1);
    const rateIn = (some) => mean(some.filter((row) => row.model === model).map((row) => +row.resolved));
    const { best_single, ladder } = advise(climbed);
    expect(rateIn(climbed)).toBeLessThan(rateIn(rows) - 0.25);
    expect(best_single.model).toBe(model);
    // It may err towards keeping that rung, but not towards dropping it.
    expect(best_single.solve_rate).toBeGreaterThan(rateIn(rows) - 0.02);
    expect(best_single.solve_rate).toBeLessThan(rateIn(rows) + 0.08);
    expect(ladder).toEqual(advise(rows).ladder);
  });
});

describe('aac ladder', () => {
  test('reads a file, UTF-16 or stdin, among the models named', async () => {
    const box = sandbox();
    box.write('o.csv', Buffer.from(`\uFEFF${csvOf(NESTED)}`, 'utf16le'));
    expect((await box.json(['ladder', '--outcomes', 'o.csv', '--false-pass', '0'])).ladder).toEqual(['cheap', 'top']);
    const alone = await box.run(['ladder', '--outcomes', '-', '--models', 'TOP'], { input: csvOf(NESTED) });
    expect(alone.stdout).toMatch(/^One model alone is best.*\n--models top\n/);
  });

  test('with no rate it says which it took, and answers for a green suite too', async () => {
    const box = sandbox();
    const rows = rowsOf(200, {
      cheap: [0.01, easiest(5)],
      other: [0.01, (task) => !easiest(5)(task)],
      top: [1, easiest(9)],
    });
    box.write('o.csv', csvOf(rows));
    const advice = await box.json(['ladder', '--outcomes', 'o.csv']);
    // The two cheap ones solve 50% + 50% × 90% with a good check, but only 50% + 50% × 19% with a green suite.
    expect([advice.false_pass, advice.ladder.toSorted()]).toEqual([0.1, ['cheap', 'other']]);
    expect(advice.green_suite).toMatchObject({ false_pass: 0.81, ladder: expect.arrayContaining(['top']) });
    expect((await box.run(['ladder', '--outcomes', 'o.csv'])).stdout).toMatch(
      /10% is assumed.*already green passes 81%/s,
    );
    expect(await box.json(['ladder', '--outcomes', 'o.csv', '--false-pass', '10%'])).not.toHaveProperty('green_suite');
  });

  test.each([
    [['--team'], 'AAC_TEAM_URL'],
    [['--outcomes', 'none.csv'], 'cannot read none.csv: there is no such file'],
    [['--outcomes', 'o.csv', '--false-pass', '10'], '--false-pass: expected a share'],
    [['--outcomes', 'o.csv', '--models', 'cheap,tpo'], 'no outcomes for "tpo"; there are for cheap, top'],
  ])('refuses %j', async (flags, message) => {
    const box = sandbox();
    box.write('o.csv', csvOf(NESTED));
    expect(await box.run(['ladder', ...flags])).toMatchObject({
      exitCode: 125,
      stderr: expect.stringContaining(message),
    });
  });

  test("reads this project's tasks from the ledger, and never takes an unknown cost for zero", async () => {
    const box = sandbox();
    expect((await box.run(['ladder'])).stdout).toContain('too little data');
    const db = openDatabase(box.home, TASKS_SCHEMA);
    const write = (id, repository, ...attempts) =>
      writeTask(db, taskRecord({ id, repository }), attemptRecords(id, ...attempts));
    for (let task = 0; task < 60; task += 1) {
      const attempts = task % 2 ? [{ usd: 0.1, verdict: 'PASS' }] : [{ usd: 0.1 }, { rung: 'large', verdict: 'PASS' }];
      write(`t${task}`, repositoryOf(box.cwd).identity, ...attempts);
    }
    write('unpriced', repositoryOf(box.cwd).identity, { usd: null, verdict: 'PASS' });
    write('elsewhere', 'example.com/other', { verdict: 'PASS' });
    db.close();
    const { stdout, stderr } = await box.run(['ladder', '--false-pass', '0', '--json']);
    expect(JSON.parse(stdout)).toMatchObject({ ladder: ['small', 'large'], tasks: 60 });
    expect(stderr).toContain('1 task left out');
    expect((await box.json(['ladder', '--all-projects'])).tasks).toBe(61);
  });
});
