import { expect, test } from 'vitest';
import { openDatabase } from '../../src/store/database.js';
import { attemptsOf, listTasks, rungOutcomes, taskOfRun } from '../../src/store/task-records/queries.js';
import { TASKS_SCHEMA } from '../../src/store/task-records/schema.js';
import { writeTask } from '../../src/store/task-records/write.js';
import { sandbox } from '../support/aac.js';
import { attemptRecords, taskRecord } from './records.js';

const providerError = { verdict: 'INCONCLUSIVE', cause: 'provider', usd: null } as const;

test('reads back a task and its attempts, also by an attempt’s run', () => {
  const db = openDatabase(sandbox().home, TASKS_SCHEMA);
  const task = taskRecord({ id: 'a' });
  const attempts = attemptRecords('a', { evidence: [{ verifier: 'diff', verdict: 'FAIL', detail: 'no change' }] });
  writeTask(db, task, attempts);
  expect(listTasks(db)).toEqual([task]);
  expect(listTasks(db, { since: 1001 })).toEqual([]);
  expect(attemptsOf(db, 'a')).toEqual(attempts);
  expect(taskOfRun(db, 'a-1')).toEqual(task);
});

test('gives a rung an outcome only when a verifier settled it', () => {
  const db = openDatabase(sandbox().home, TASKS_SCHEMA);
  const large = { rung: 'large', verdict: 'PASS', usd: 5 } as const;
  writeTask(db, taskRecord({ id: 'a' }), attemptRecords('a', {}, { kind: 'repair', usd: 2 }, providerError, {}, large));
  writeTask(db, taskRecord({ id: 'b' }), attemptRecords('b', {}, providerError));
  writeTask(db, taskRecord({ id: 'c' }), attemptRecords('c', { usd: null }));
  writeTask(db, taskRecord({ id: 'd', kind: 'question' }), attemptRecords('d', { verdict: 'PASS' }));
  expect(rungOutcomes(db).map(({ task, rung, verified, usd }) => [task, rung, verified, usd])).toEqual([
    ['a', 'small', false, 4],
    ['a', 'large', true, 5],
    ['c', 'small', false, null],
  ]);
});
