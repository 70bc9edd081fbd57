import { type Database, isBusy, openDatabase } from '../../store/database.js';
import { listTasks, proofOf, rungOutcomes } from '../../store/task-records/queries.js';
import type { RungOutcome, TaskRecord } from '../../store/task-records/records.js';
import { TASKS_SCHEMA } from '../../store/task-records/schema.js';
import { writeTask } from '../../store/task-records/write.js';
import { preview } from '../../supervisor/loop/digest.js';
import { repositoryOf } from '../../system/repository.js';
import { messageOf } from '../../system/setup-error.js';
import { attemptRecord, type TaskSummary } from '../results/task-summary.js';
import { totalCost, wholeUsd } from '../results/total-summary.js';
import { summariesOf, type TaskState } from '../state.js';
import { writeTaskFile } from './task-folder.js';

const GOAL_LENGTH = 500;

/** Stores a task for `--resume` and for the reports. This is the boundary at which the latter fails open. */
export class TaskKeeper {
  #db?: Database;
  #isBroken = false;

  constructor(
    private readonly home: string,
    private readonly warn: (message: string) => void,
  ) {}

  save(state: TaskState, summary?: TaskSummary): void {
    writeTaskFile(this.home, state.id, 'state', state);
    if (state.spec.isTrial) return;
    const attempts = state.attempts.map((attempt) => attemptRecord(state, attempt));
    this.#use((db) => writeTask(db, taskRecord(state, summary), attempts));
  }

  /** Whether this rung, as the top of an earlier task's ladder, accepted its result. */
  wasAcceptedBy(task: string, rung: string): boolean {
    const isSo = (db: Database) =>
      listTasks(db, { task })[0]?.ladder.at(-1) === rung && proofOf(db, task)?.includes('review');
    return this.#use(isSo) ?? false;
  }

  /** Of the repository that holds a folder. */
  outcomes(folder: string): RungOutcome[] {
    return this.#use((db) => rungOutcomes(db, { repository: repositoryOf(folder).identity })) ?? [];
  }

  close(): void {
    this.#db?.close();
  }

  #use<Result>(action: (db: Database) => Result): Result | undefined {
    if (this.#isBroken) return undefined;
    try {
      this.#db ??= openDatabase(this.home, TASKS_SCHEMA);
      return action(this.#db);
    } catch (error) {
      // A lock passes, and the next save writes everything again.
      this.#isBroken = !isBusy(error);
      this.warn(`${messageOf(error)}; the task goes on, but reports may not show it`);
      return undefined;
    }
  }
}

function taskRecord(state: TaskState, summary: TaskSummary | undefined): TaskRecord {
  const { id, status, started_at, experience, applied, spec } = state;
  const { project, identity } = repositoryOf(spec.cwd);
  return {
    ...{ id, status, started_at, experience, applied, project },
    batch: spec.batch ?? null,
    kind: spec.kind,
    repository: identity,
    goal: preview(spec.goal, GOAL_LENGTH),
    ladder: spec.ladder.map((rung) => rung.id),
    ended_at: summary ? Date.now() : null,
    branch: state.branch ?? null,
    usd: wholeUsd(totalCost(summariesOf(state.attempts))),
    top_rung_usd: summary?.savings.top_rung_usd ?? null,
    overhead_usd: summary?.savings.overhead_usd ?? null,
    saved_usd: summary?.savings.net_usd ?? null,
  };
}
