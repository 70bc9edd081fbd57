import { randomUUID } from 'node:crypto';
import pLimit from 'p-limit';
import type { Stop } from '../../../protocol/summary.js';
import type { TrialRecord, TryRecord } from '../../store/trial-records/records.js';
import { forgetTry, saveTrial, saveTry, triesOf } from '../../store/trial-records/tries.js';
import { redact } from '../../system/redaction/redact.js';
import { EXIT_SETUP, EXIT_STOPPED } from '../../system/setup-error.js';
import { shortId } from '../../system/text/summary-text.js';
import { formatCost } from '../../system/text/units.js';
import { Progress } from '../progress.js';
import { exitCodeOf } from '../results/task-summary.js';
import { totalSummary } from '../results/total-summary.js';
import { claimTask, taskFolder } from '../saved/task-folder.js';
import type { Surroundings } from '../task.js';
import { keptDiff } from '../workspaces/changes.js';
import { verdictWord } from './answer/wording.js';
import type { Arm } from './arms.js';
import { type Attempted, attemptTask, removeTry, spendSoFar } from './attempt.js';
import type { Grounds } from './grounds.js';
import { Judge } from './judge.js';
import { sealedSite } from './lab.js';
import type { MinedTask } from './mining/mine.js';

/** After so many tries of one arm in a row with no verdict, more would only cost money. */
const MOST_IN_A_ROW = 3;
const EXIT_TEMPORARY_FAILURE = exitCodeOf({ result: 'gave_up' });

export interface Trial {
  record: TrialRecord;
  arms: Arm[];
  /** In the order in which they are tried. */
  tasks: MinedTask[];
  jobs: number;
  /** By agent. */
  versions: ReadonlyMap<string, string | null>;
}

/** Why a trial has tries left. */
export interface Halt {
  exitCode: number;
  stop?: Stop;
  detail?: string;
}

interface Try {
  arm: Arm;
  task: MinedTask;
  judge: Judge;
  record: TryRecord;
}

/** Tries every arm on a task before the next task, under one budget. What has a verdict already is not run again. */
export async function runTrial(
  around: Surroundings,
  grounds: Grounds,
  trial: Trial,
  tell: (line: string) => void,
): Promise<Halt | undefined> {
  const { budget, interrupted } = around;
  const progress = withoutVerdicts(around.progress);
  saveTrial(grounds.db, trial.record);
  const all = triesIn(grounds, trial);
  for (const { record } of all) {
    const earlier = record.solved === null ? spendSoFar(grounds.context.home, record.run) : undefined;
    if (earlier) record.spend = totalSummary(earlier);
    if (record.spend) budget.count([record.spend]);
  }

  const misses = new Map<Arm, number>();
  let halt: Halt | undefined;
  const work = async (each: Try): Promise<void> => {
    const { arm, task, record } = each;
    const stop = budget.reached();
    const isPaidFor = spendSoFar(grounds.context.home, record.run) !== undefined;
    if (stop && !isPaidFor) halt ??= { exitCode: EXIT_STOPPED, stop };
    if (halt || interrupted.aborted) return;
    const { obstacle, summary } = await runTry({ ...around, progress }, grounds, each);
    if (interrupted.aborted && record.solved === null) return;
    const done = all.filter((other) => other.record.solved !== null);
    const heading = `${done.length}/${all.length} ${shortId(task.commit)} ${arm.record.label}`;
    tell(`${heading}: ${verdictText(record)}`);
    misses.set(arm, record.solved === null ? (misses.get(arm) ?? 0) + 1 : 0);
    const detail = `${arm.record.label}: ${record.detail}`;
    const isPassing = obstacle === undefined || obstacle.cause === 'provider';
    if (summary.stop && obstacle)
      halt ??= { exitCode: obstacle.cause === 'quota' ? EXIT_TEMPORARY_FAILURE : EXIT_STOPPED, stop: summary.stop };
    else if (!isPassing && !done.some((other) => other.arm === arm)) halt ??= { exitCode: EXIT_SETUP, detail };
    else if (misses.get(arm) === MOST_IN_A_ROW) halt ??= { exitCode: EXIT_TEMPORARY_FAILURE, detail };
  };
  const inTurn = pLimit(trial.jobs);
  const failures: unknown[] = [];
  const waiting = all.filter(({ record }) => record.solved === null);
  await inTurn.map(waiting, (each) =>
    failures.length > 0 ? undefined : work(each).catch((e) => void failures.push(e)),
  );
  if (failures.length > 0 && !interrupted.aborted) throw failures[0];
  const isWhole = all.every(({ record }) => record.solved !== null);
  return isWhole ? undefined : (halt ?? { exitCode: EXIT_TEMPORARY_FAILURE });
}

export async function forgetTries({ db, context }: Grounds, trial: TrialRecord): Promise<void> {
  for (const each of triesOf(db, trial)) {
    forgetTry(db, each);
    await removeTry(context.home, each.run);
  }
}

/** A task's own verdicts and remarks would mislead, since it knows nothing of the hidden tests. */
function withoutVerdicts({ board }: Progress): Progress {
  const [show, note, close] = [board.show.bind(board), board.note.bind(board), board.close.bind(board)];
  const [aside, ignore] = [board.aside.bind(board), (): undefined => undefined];
  return new Progress({ show, note, close, aside, setAttempts: ignore, setStages: ignore }, true);
}

function triesIn(grounds: Grounds, { record, tasks, arms, versions }: Trial): Try[] {
  const known = new Map(triesOf(grounds.db, record).map((each) => [each.arm + each.task, each]));
  return tasks.flatMap((task) => {
    const judge = new Judge(grounds, task);
    return arms.map((arm, place) => {
      const { key, rung, agent, setting } = arm.record;
      const fresh: TryRecord = {
        ...{ repository: record.repository, arm: key, task: task.commit, run: randomUUID(), place, started_at: 0 },
        ...{ rung: setting === undefined ? rung : null, agent, model: arm.rung.model ?? null },
        ...{ solved: null, false_pass: null, spend: null, detail: null, harness_version: versions.get(agent) ?? null },
      };
      return { arm, task, judge, record: known.get(key + task.commit) ?? fresh };
    });
  });
}

/** The record is stored before each step, so that a kill at any moment loses neither work nor spend. */
async function runTry(around: Surroundings, grounds: Grounds, { arm, task, judge, record }: Try): Promise<Attempted> {
  const { db, context } = grounds;
  // Its files have been cleaned away, and a run's ID cannot be used twice.
  const isLost = record.started_at > 0 && spendSoFar(context.home, record.run) === undefined;
  if (isLost) await removeTry(context.home, record.run);
  if (isLost) Object.assign(record, { run: randomUUID(), spend: null });
  record.started_at ||= Date.now();
  saveTry(db, record);
  const release = claimTask(context.home, record.run);
  try {
    const attempted = await attemptTask(around, grounds, { id: record.run, arm, task });
    const { base, summary, branch, failure, obstacle } = attempted;
    Object.assign(record, { spend: totalSummary([summary]), detail: obstacle ? redact(obstacle.detail) : null });
    saveTry(db, record);
    if (obstacle) return attempted;
    const site = sealedSite({ ...context, base, folder: taskFolder(context.home, record.run) });
    const { git } = site;
    const commit = branch === undefined ? base.commit : await git.line(['rev-parse', `refs/heads/${branch}`]);
    // A workflow that has failed offers no work, so nothing could have passed falsely.
    const refusal = failure && { solved: false, false_pass: null, detail: redact(failure) };
    Object.assign(record, refusal || (await judge.judge({ site, commit })));
    saveTry(db, record, await keptDiff(git, base.commit, commit));
    if (record.solved !== null) await removeTry(context.home, record.run);
    return attempted;
  } finally {
    release();
  }
}

function verdictText({ solved, spend, detail }: TryRecord): string {
  return [verdictWord(solved), spend && `cost ${formatCost(spend.cost)}`, detail].filter(Boolean).join(', ');
}
