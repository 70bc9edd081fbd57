import { hash } from 'node:crypto';
import type { TrialRecord } from '../../store/trial-records/records.js';
import { triesOf } from '../../store/trial-records/tries.js';
import { preview } from '../../supervisor/loop/digest.js';
import { storedOutcomes } from '../learning/outcomes/sources.js';
import { sum } from '../learning/statistics.js';
import { type PlannedRung, planRung } from '../plan.js';
import type { Arm } from './arms.js';
import { digestOf, type Grounds } from './grounds.js';
import { subjectOf } from './mining/history.js';
import type { MinedTask } from './mining/mine.js';

export interface ArmEstimate extends Pick<PlannedRung, 'agent' | 'basis' | 'priced_as'> {
  model: string;
  /** Those that have no verdict yet. */
  tries: number;
  /** Of one try. Null with neither a history nor a known price. */
  expected_usd: number | null;
}

export interface Estimate {
  models: ArmEstimate[];
  tries: number;
  /** Tries that an earlier trial has judged, and what it spent on these models and tasks. */
  done: number;
  spent_usd: number;
  /** Of the tries that are left. */
  expected_usd: number | null;
}

/** Each task's place comes from its own commit, so a new commit leaves the order of the others as it was. */
export function inSeededOrder(tasks: readonly MinedTask[], seed: number): MinedTask[] {
  const keyOf = ({ commit }: MinedTask): string => hash('sha256', `${seed} ${commit}`);
  return tasks.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
}

/** The same arms are the same trial, however often it is resumed and whatever tasks it gains. */
export function trialRecord({ repository, source }: Grounds, arms: readonly Arm[], tasks: MinedTask[]): TrialRecord {
  return {
    id: digestOf([repository, arms.map(({ record }) => record.key)]),
    repository,
    project: source.root,
    started_at: Date.now(),
    arms: arms.map(({ record }) => record),
    tasks: tasks.map(({ commit, parent, goal }) => ({
      commit,
      parent,
      subject: preview(subjectOf({ message: goal })),
    })),
  };
}

export function estimateTrial(
  { context, db }: Grounds,
  trial: TrialRecord,
  arms: readonly Arm[],
  isAnew = false,
): Estimate {
  const [history, tries] = [storedOutcomes(context.home, trial.repository), isAnew ? [] : triesOf(db, trial)];
  const judged = tries.filter(({ solved }) => solved !== null);
  const models = arms.map(({ record, rung, workflow }): ArmEstimate => {
    const { agent, basis, priced_as, expected_usd } = planRung(context, rung, history, 1);
    const left = trial.tasks.length - judged.filter(({ arm }) => arm === record.key).length;
    const each = expected_usd === null ? null : expected_usd * (workflow?.stages ?? 1);
    return { model: record.label, agent, tries: left, expected_usd: each, basis, priced_as };
  });
  const isKnown = models.every(({ tries, expected_usd }) => tries === 0 || expected_usd !== null);
  return {
    models,
    tries: sum(models.map((model) => model.tries)),
    done: judged.length,
    spent_usd: sum(tries.map(({ spend }) => spend?.cost.usd ?? 0)),
    expected_usd: isKnown ? sum(models.map(({ tries, expected_usd }) => tries * (expected_usd ?? 0))) : null,
  };
}
