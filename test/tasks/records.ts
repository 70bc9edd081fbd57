import type { AttemptRecord, TaskRecord } from '../../src/store/task-records/records.js';

export const taskRecord = (fields: Partial<TaskRecord> & { id: string }): TaskRecord => ({
  batch: null,
  kind: 'change',
  project: '/project',
  repository: 'example.com/team/project',
  goal: 'Fix the failing test',
  ladder: ['small', 'large'],
  status: 'verified',
  started_at: 1000,
  ended_at: 2000,
  experience: null,
  branch: null,
  applied: true,
  usd: null,
  top_rung_usd: null,
  overhead_usd: null,
  saved_usd: null,
  ...fields,
});

/** The attempts of one task, numbered in order. */
export const attemptRecords = (task: string, ...attempts: Partial<AttemptRecord>[]): AttemptRecord[] =>
  attempts.map((fields, index) => ({
    task,
    number: index + 1,
    run: `${task}-${index + 1}`,
    kind: 'fresh',
    rung: 'small',
    agent: 'mine',
    model: fields.rung ?? 'small',
    started_at: 1000,
    ended_at: 2000,
    verdict: 'FAIL',
    cause: null,
    usd: 1,
    changed_files: 0,
    changed_lines: 0,
    evidence: [],
    diff: null,
    ...fields,
  }));
