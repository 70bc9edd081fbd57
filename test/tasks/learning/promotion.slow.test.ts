import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createContext } from '../../../src/runs/context.js';
import { loadSettings } from '../../../src/settings/load.js';
import { openDatabase } from '../../../src/store/database.js';
import { TASKS_SCHEMA } from '../../../src/store/task-records/schema.js';
import { writeTask } from '../../../src/store/task-records/write.js';
import { repositoryOf } from '../../../src/system/repository.js';
import { shadowProjections } from '../../../src/tasks/learning/policy/projections.js';
import { policyStatus } from '../../../src/tasks/learning/policy/promotion.js';
import { POLICY_SCHEMA } from '../../../src/tasks/learning/policy/records.js';
import { finishLearning, startLearning } from '../../../src/tasks/learning/policy/task-learning.js';
import { ROOT, sandbox } from '../../support/aac.js';
import { FIX, project, steps, WRONG } from '../project.js';
import { attemptRecords, taskRecord } from '../records.js';

const LADDER = ['small', 'large'];
const SMALL_NEVER_HELPS = () => [{ usd: 0.5 }, { rung: 'large', verdict: 'PASS' }];
const contextOf = async ({ cwd, env }) => createContext(await loadSettings({ cwd, env }), { cwd, env });
const setLearning = (box, learning) => box.write(join(box.home, 'aac.yaml'), JSON.stringify({ learning }));

/** Stores tasks as `aac run` would have, under the active policy. */
async function runTasks(box, count, attemptsOf) {
  const context = await contextOf(box);
  const db = openDatabase(box.home, TASKS_SCHEMA, POLICY_SCHEMA);
  const first = db.prepare('SELECT count(*) FROM tasks').pluck().get();
  for (let number = first; number < first + count; number += 1) {
    const id = `t${number}`;
    const learning = await startLearning(context, { id, ladder: LADDER });
    const task = taskRecord({ id, repository: repositoryOf(box.cwd).identity, started_at: number });
    writeTask(db, task, attemptRecords(id, ...attemptsOf(number)));
    await finishLearning(context, learning, { hadError: false });
  }
  const projections = shadowProjections(db, {});
  db.close();
  return { ...(await policyStatus(context)), projections };
}

test('a candidate is promoted once the evidence is enough, decides tasks, and can be rolled back', async () => {
  const box = project({ small: [WRONG], large: [FIX] }, { settings: { learning: { exploration: 0 } } });
  const early = await runTasks(box, 35, SMALL_NEVER_HELPS);
  expect(early.shadow.obstacles).toEqual(['may_solve_fewer']);
  expect(await box.run(['policy', 'promote'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('cannot be promoted'),
  });

  const { shadow, projections } = await runTasks(box, 65, SMALL_NEVER_HELPS);
  expect(shadow).toMatchObject({ tasks: 100, obstacles: [], achieved: { solve_rate: 1, cost_usd: 1.5 } });
  // It gives the small rung five tasks before it skips it.
  expect(shadow.projected.cost_usd).toBeCloseTo(1 + (5 * 0.5) / 100, 6);
  expect(projections[0].usd).toBeCloseTo((1.5 - shadow.projected.cost_usd) * 100);
  expect((await box.run(['policy', 'status'])).stdout).toMatch(/candidate, projected: .* \(not run\)/);

  expect((await box.run(['policy', 'promote'])).exitCode).toBe(0);
  expect(steps((await box.task(['--no-apply', '--no-reuse'])).summary)).toEqual(['large fresh PASS']);
  expect(steps((await box.task(['--no-reuse', '--policy', 'rules'])).summary)[0]).toBe('small fresh FAIL');

  expect((await box.run(['policy', 'rollback'])).stdout).toContain('learned@1 → rules@1');
  expect((await box.run(['policy', 'rollback'])).exitCode).toBe(125);
  const status = await box.json(['policy', 'status']);
  expect([status.active.name, ...status.changes.map(({ kind }) => kind)]).toEqual(['rules', 'promote', 'rollback']);
  expect(status.shadow.tasks).toBe(101);
  const db = openDatabase(box.home, POLICY_SCHEMA);
  expect(() => db.exec('DELETE FROM policy_changes')).toThrow('append-only');
  expect(() => db.exec("UPDATE policy_changes SET data = '{}'")).toThrow('append-only');
  db.close();
});

const always = (place) =>
  `export default { decide: ({ candidates }) => ({ ...candidates.filter((c) => c.tier).at(${place}), reason: 'mine' }) };`;
const halfNeedLarge = (task) =>
  task % 2 ? [{ usd: 0.1, verdict: 'PASS' }] : [{ usd: 0.1 }, { rung: 'large', verdict: 'PASS' }];

test.each([
  ['may_solve_fewer', always(0), halfNeedLarge],
  ['may_cost_more', always(-1), halfNeedLarge],
  ['untried_rungs', always(-1), () => [{ verdict: 'PASS' }]],
  ['candidate_failed', 'export default { decide() { throw new Error("oops"); } };', halfNeedLarge],
])('a module is held back by %s', async (obstacle, source, attemptsOf) => {
  const box = sandbox();
  box.write(join(box.home, 'mine.mjs'), source);
  setLearning(box, { candidate: './mine.mjs', margin: '30%', min_tasks: 0 });
  const { obstacles } = (await runTasks(box, 20, attemptsOf)).shadow;
  expect(obstacles.filter((name) => name !== 'too_few_tasks')).toEqual([obstacle]);
});

test('a promoted module that is then edited no longer decides, and its evidence starts anew', async () => {
  const box = sandbox();
  const path = box.write(join(box.home, 'mine.mjs'), always(-1));
  setLearning(box, { candidate: './mine.mjs', margin: '50%', min_tasks: 5 });
  await runTasks(box, 5, SMALL_NEVER_HELPS);
  expect((await box.json(['policy', 'promote'])).promoted).toBe(true);
  const start = async () => startLearning(await contextOf(box), { id: 'next', ladder: LADDER });
  expect((await start()).policy.name).toBe('mine.mjs');
  box.write(path, always(0));
  expect(await start()).toMatchObject({
    policy: { name: 'rules' },
    warnings: [expect.stringContaining('has changed')],
  });
  expect((await box.json(['policy', 'status'])).shadow.tasks).toBe(0);
});

test("a project's file cannot name a candidate until it is trusted", async () => {
  const box = sandbox();
  box.write('aac.yaml', 'learning:\n  candidate: ./mine.mjs\n');
  const { stdout, stderr } = await box.run(['policy', 'status']);
  expect(stdout).toContain('Candidate: learned');
  expect(stderr).toContain('not trusted');
});

test('a store that cannot be read leaves the task to the rules, with a warning', async () => {
  const box = sandbox();
  box.write(join(box.home, 'aac.db'), 'not a database, but long enough to be taken for one'.repeat(9));
  const learning = await startLearning(await contextOf(box), { id: 'a', ladder: LADDER });
  expect(learning).toMatchObject({ policy: { name: 'rules' }, warnings: [expect.stringContaining('cannot be used')] });
});

test('the example policy starts hard goals on the top rung', async () => {
  const box = sandbox();
  box.write('policy.mjs', readFileSync(join(ROOT, 'examples/policy.mjs')));
  const route = (goal) => box.json(['route', '--goal', goal, '--models', 'small,large', '--policy', './policy.mjs']);
  expect([(await route('Fix the race')).resource, (await route('Fix a typo')).resource]).toEqual(['large', 'small']);
});
