import type { Summary } from '../../../../protocol/summary.js';
import type { ArmRecord, TaskOfTrial, TrialRecord, TryRecord } from '../../../store/trial-records/records.js';
import { type Advice, adviseLadder } from '../../learning/ladder/advice.js';
import type { OutcomeRow } from '../../learning/outcomes/outcome.js';
import { tableOf } from '../../learning/outcomes/table.js';
import { mean } from '../../learning/statistics.js';
import { totalCost, totalSummary, wholeUsd } from '../../results/total-summary.js';
import { rateInterval, SIGNIFICANCE, signTest } from './chance.js';

type Interval = ReturnType<typeof rateInterval>;

export interface ModelResult extends Pick<ArmRecord, 'agent' | 'rung' | 'setting'> {
  model: string;
  tasks: number;
  solved: number;
  solve_rate: number | null;
  /** 95%. */
  interval: Interval;
  cost: Summary['cost'];
  /** Like `cost_usd`, null when it is unknown or only partly known. */
  cost_per_solved_usd: number | null;
  cost_usd: number | null;
  tokens: number;
  /** The mean for a task. */
  duration_ms: number;
  harness_versions: string[];
}

export interface PairResult {
  model: string;
  against: string;
  /** Tasks that only `model` solved, and that only the other did. */
  wins: number;
  losses: number;
  p_value: number;
  could_be_chance: boolean;
}

export interface TryResult extends Pick<TryRecord, 'run' | 'solved' | 'false_pass' | 'detail'> {
  model: string;
  cost_usd: number | null;
}

export interface FalsePass {
  /** Failed tries whose parent's suite could tell, and those of them that it passed. */
  failed: number;
  passed: number;
  rate: number | null;
  interval: Interval;
}

export interface Answer extends Pick<TrialRecord, 'project' | 'started_at'> {
  trial: string;
  tasks: (TaskOfTrial & { tries: TryResult[] })[];
  /** How many tasks every model has a verdict on. Only they count in what follows. */
  paired: number;
  models: ModelResult[];
  pairs: PairResult[];
  false_pass: FalsePass;
  ladder: Advice & { top_model: string | null; saving_against_top: number | null };
  /** Of every try, paired or not. */
  spent: Summary['cost'];
}

/** What a trial's tries show. */
export function answerOf(trial: TrialRecord, tries: readonly TryRecord[]): Answer {
  const { id, project, started_at, arms } = trial;
  const byTask = trial.tasks.map(({ commit }) =>
    arms.map(({ key }) => tries.find(({ arm, task }) => arm === key && task === commit)),
  );
  const paired = byTask.filter((row) => row.every((each) => typeof each?.solved === 'boolean'));
  const columns = arms.map((_, place) => paired.flatMap((row) => row[place] ?? []));
  const models = arms.map((arm, place) => modelResult(arm, columns[place] ?? []));
  const pairs = arms.flatMap((arm, place) =>
    arms.slice(0, place).map((other, rival) => ({
      ...{ model: arm.label, against: other.label },
      ...compare(columns[place] ?? [], columns[rival] ?? []),
    })),
  );
  const tasks = trial.tasks.map((task, index) => ({
    ...task,
    tries: arms.flatMap((arm, place) => tryResult(arm, byTask[index]?.[place])),
  }));
  const figures = { tasks, paired: paired.length, models, pairs, false_pass: falsePassOf(tries) };
  const spent = totalCost(tries.flatMap(({ spend }) => spend ?? []));
  return { trial: id, project, started_at, ...figures, ladder: fitLadder(figures), spent };
}

export function falsePassOf(tries: readonly TryRecord[]): FalsePass {
  const verdicts = tries.flatMap(({ false_pass }) => false_pass ?? []);
  const [failed, passed] = [verdicts.length, verdicts.filter(Boolean).length];
  return { failed, passed, rate: failed === 0 ? null : passed / failed, interval: rateInterval(passed, failed) };
}

/** The rows for `aac ladder`: of the tasks on which every model has a verdict and a known cost. */
export function outcomeRows({ tasks, models }: Pick<Answer, 'tasks' | 'models'>): OutcomeRow[] {
  return tasks.flatMap(({ commit, tries }) => {
    const rows = tries.flatMap(({ model, solved, cost_usd }) =>
      solved === null || cost_usd === null ? [] : { task_id: commit, model, resolved: solved, cost_usd },
    );
    return rows.length === models.length ? rows : [];
  });
}

function modelResult({ label, agent, rung, setting }: ArmRecord, tries: readonly TryRecord[]): ModelResult {
  const solved = tries.filter((each) => each.solved).length;
  const { cost, tokens, duration_ms } = totalSummary(tries.flatMap(({ spend }) => spend ?? []));
  const usd = wholeUsd(cost);
  return {
    ...{ model: label, agent, rung, setting, tasks: tries.length, solved },
    solve_rate: tries.length === 0 ? null : solved / tries.length,
    interval: rateInterval(solved, tries.length),
    cost,
    cost_usd: usd,
    cost_per_solved_usd: usd === null || solved === 0 ? null : usd / solved,
    tokens: tokens.input + tokens.cache_read + tokens.cache_write + tokens.output,
    duration_ms: Math.round(duration_ms / Math.max(1, tries.length)),
    harness_versions: [...new Set(tries.flatMap(({ harness_version }) => harness_version ?? []))],
  };
}

function compare(own: readonly TryRecord[], other: readonly TryRecord[]): Omit<PairResult, 'model' | 'against'> {
  const wins = own.filter(({ solved }, task) => solved && !other[task]?.solved).length;
  const losses = own.filter(({ solved }, task) => !solved && other[task]?.solved).length;
  const p_value = signTest(wins, losses);
  return { wins, losses, p_value, could_be_chance: p_value >= SIGNIFICANCE };
}

function tryResult({ label }: ArmRecord, record: TryRecord | undefined): TryResult[] {
  if (record === undefined) return [];
  const { run, solved, false_pass, detail, spend } = record;
  return [{ model: label, run, solved, false_pass, detail, cost_usd: spend && wholeUsd(spend.cost) }];
}

/** A ladder has rungs only, so the arms with a setting stay out. */
function fitLadder(figures: Pick<Answer, 'tasks' | 'models' | 'false_pass'>): Answer['ladder'] {
  const rungs = figures.models.filter(({ setting }) => setting === undefined).map(({ model }) => model);
  const rows = outcomeRows(figures).filter(({ model }) => rungs.includes(model));
  const advice = adviseLadder(tableOf(rows), { falsePass: figures.false_pass.rate ?? undefined });
  const top = rungs.at(-1) ?? null;
  const topUsd = mean(rows.filter(({ model }) => model === top).map(({ cost_usd }) => cost_usd));
  const { expected, verdict } = advice;
  const saving = expected && verdict !== 'too_little_data' && topUsd > 0 ? 1 - expected.cost_usd / topUsd : null;
  return { ...advice, top_model: top, saving_against_top: saving };
}
