import { mkdirSync } from 'node:fs';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Stop, Summary } from '../../../protocol/summary.js';
import { Budget } from '../budget.js';
import { exitCodeOf, type TaskSummary } from '../results/task-summary.js';
import { claimTask, emptyTaskFolder, taskFolder, writeTaskFile } from '../saved/task-folder.js';
import { newTaskState } from '../state.js';
import type { Surroundings } from '../task.js';
import { openSite } from '../workspaces/open-site.js';
import type { Base, Site } from '../workspaces/site.js';
import { decide, pendingApproval } from './approvals.js';
import { type Batch, type BatchProgress, nameOf, readProgress, type Stage, spendOf } from './batch.js';
import { type BatchRow, rowsOf } from './rows.js';
import { type Handover, type StageRecord, writeRecord } from './stage-record.js';
import { waitingText } from './waiting.js';

/** What has ended one task for one of these reasons would end the next ones too. */
const ENDS_ALL = ['quota', 'max_quota', 'max_daily_cost', 'team_budget', 'permission'];
/** The batch's file grows with its stages, and between two of them only its clock changes. */
const SAVE_EVERY_MS = 1000;

/** A batch at work: its turns, its budget and its records. What a stage does is up to `stages/`. */
export class Engine {
  readonly progress: BatchProgress;
  /** Runs work when one of the `--jobs` is free. */
  readonly inTurn: LimitFunction;
  /** The limit that has kept a stage from starting. */
  refusedBy?: Stop;
  fatal?: TaskSummary;
  readonly #home: string;
  readonly #byName: Map<string, Stage>;
  readonly #sharedBudgets = new Map<Stage, Budget>();
  readonly #asking = pLimit(1);
  #savedAt = Number.NEGATIVE_INFINITY;

  constructor(
    readonly around: Surroundings,
    readonly batch: Batch,
  ) {
    this.#home = around.context.home;
    this.inTurn = pLimit(batch.jobs);
    this.#byName = new Map(batch.tasks.map((stage) => [nameOf(stage), stage]));
    this.progress = readProgress(this.#home, batch);
    around.budget.count(spendOf(this.progress, batch.tasks));
  }

  save(): void {
    this.batch.elapsedMs = this.around.budget.elapsedMs;
    this.#savedAt = performance.now();
    writeTaskFile(this.#home, this.batch.id, 'batch', this.batch);
  }

  rows(live?: readonly Summary[]): BatchRow[] {
    return rowsOf(this.batch, this.progress, live);
  }

  /** Adds a stage to the graph, unless an earlier process has. */
  add(stage: Stage): Stage {
    const known = this.#byName.get(nameOf(stage));
    if (known) return known;
    this.#byName.set(nameOf(stage), stage);
    this.batch.tasks.push(stage);
    this.save();
    return stage;
  }

  recordOf({ id }: Stage): StageRecord {
    const record = this.progress.records.get(id) ?? { approvals: [] };
    this.progress.records.set(id, record);
    return record;
  }

  saveRecord(stage: Stage, changes: Partial<StageRecord> = {}): void {
    writeRecord(this.#home, this.batch.id, stage.id, Object.assign(this.recordOf(stage), changes));
  }

  /** Whether it has a result that no resume will change. */
  isOver({ id }: Stage): boolean {
    const summary = this.progress.summaries.get(id);
    return summary !== undefined && summary.resume_command === undefined;
  }

  handoverOf(stage: Stage): Handover | undefined {
    const summary = this.progress.summaries.get(stage.id);
    return summary && exitCodeOf(summary) === 0 ? this.recordOf(stage).handover : undefined;
  }

  /** Takes a stage to its end, in its turn. Where a person is there to approve it, it goes on after their answer. */
  async perform(
    stage: Stage,
    work: (budget: Budget) => Promise<TaskSummary>,
    isFree: () => boolean,
  ): Promise<Handover | undefined> {
    while (!this.isOver(stage)) {
      await this.inTurn(() => this.#attend(stage, work, isFree()));
      if (!(await this.#consult(stage))) break;
    }
    return this.handoverOf(stage);
  }

  /** Notes how a stage with no task of its own has ended. */
  conclude(stage: Stage, summary: TaskSummary): TaskSummary {
    this.progress.summaries.set(stage.id, summary);
    if (!this.isOver(stage)) return summary;
    mkdirSync(taskFolder(this.#home, stage.id), { recursive: true, mode: 0o700 });
    writeTaskFile(this.#home, stage.id, 'result', summary);
    emptyTaskFolder(this.#home, stage.id);
    return summary;
  }

  /** The batch's base, moved on to the work that a stage builds on. */
  baseAt({ commit, tips }: Handover): Base {
    const { base } = this.batch;
    return commit === base.commit ? base : { ...base, commit, builtOn: { original: base.commit, tips } };
  }

  /** A place for commands, with no agent. */
  async atSite<Result>(stage: Stage, start: Handover, work: (site: Site) => Promise<Result>): Promise<Result> {
    const { context, interrupted, progress } = this.around;
    mkdirSync(taskFolder(this.#home, stage.id), { recursive: true, mode: 0o700 });
    const voice = {
      say: (text: string) => this.say(stage, text),
      warn: (text: string) => progress.board.note(`${nameOf(stage)}: warning: ${text}`),
    };
    const site = await openSite(context, newTaskState(stage.id, stage.spec, this.baseAt(start)), interrupted, voice);
    return work(site).finally(() => site.close(false));
  }

  say(stage: Stage, text: string): void {
    const { progress } = this.around;
    if (!progress.quiet) progress.board.note(`${nameOf(stage)}: ${text}`);
  }

  async #attend(stage: Stage, work: (budget: Budget) => Promise<TaskSummary>, isFree: boolean): Promise<void> {
    const { summaries, running } = this.progress;
    if (this.fatal || this.around.interrupted.aborted) return;
    const stop = this.around.budget.reached();
    if (stop && (!isFree || stop.reason === 'max_time')) {
      this.refusedBy ??= stop;
      return;
    }
    const release = claimTask(this.#home, stage.id);
    running.add(stage.id);
    const summary = await work(this.#budgetOf(stage)).finally(() => {
      running.delete(stage.id);
      release();
    });
    summaries.set(stage.id, summary);
    if (ENDS_ALL.includes(summary.stop_reason ?? summary.attempts.at(-1)?.cause ?? '')) this.fatal ??= summary;
    if (performance.now() - this.#savedAt >= SAVE_EVERY_MS) this.save();
  }

  /** The limits of a stage with parts hold over all of them. */
  #budgetOf(stage: Stage): Budget {
    const owner = this.#byName.get(stage.added?.partOf ?? '');
    const whole = owner ? this.#budgetOf(owner) : this.around.budget;
    if (stage.limits === undefined) return whole;
    const known = this.#sharedBudgets.get(stage);
    if (known) return known;
    const hasParts = stage.rounds !== undefined || stage.split === true;
    const parts = hasParts ? this.batch.tasks.filter(({ added }) => added?.partOf === nameOf(stage)) : [];
    const spent = spendOf(this.progress, [stage, ...parts]);
    const earlierMs = spent.reduce((sum, { duration_ms }) => sum + duration_ms, 0);
    const budget = new Budget(stage.limits, earlierMs, whole);
    budget.count(spent);
    if (hasParts) this.#sharedBudgets.set(stage, budget);
    return budget;
  }

  /** Whether a person has just decided on the stage. */
  async #consult(stage: Stage): Promise<boolean> {
    const { consult, interrupted } = this.around;
    const record = this.recordOf(stage);
    const approval = pendingApproval(record);
    if (approval === undefined || consult === undefined || interrupted.aborted) return false;
    const request = {
      stage: nameOf(stage),
      shown: waitingText({ stage, record, approval }),
      isCommand: stage.isCommand,
    };
    const decision = await this.#asking(async () => {
      const [began, wasIdle] = [this.around.budget.elapsedMs, this.inTurn.activeCount === 0];
      const given = await consult(request);
      if (wasIdle) this.around.budget.excuse(this.around.budget.elapsedMs - began);
      return given;
    });
    if (decision === undefined) return false;
    decide(approval, decision);
    this.saveRecord(stage);
    return true;
  }
}
