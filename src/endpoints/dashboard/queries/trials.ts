import type { Database } from '../../../store/database.js';
import type { TrialRecord } from '../../../store/trial-records/records.js';
import { listTrials, triesOf } from '../../../store/trial-records/tries.js';
import { SetupError } from '../../../system/setup-error.js';
import { type Answer, answerOf } from '../../../tasks/trials/answer/answer.js';
import { ladderText } from '../../../tasks/trials/answer/answer-text.js';
import { type StoredDiffs, storedDiffs } from '../../../tasks/trials/answer/diffs.js';

export interface TrialView {
  /** Newest first. */
  trials: { trial: string; project: string; models: string[] }[];
  /** Of the trial that was asked for, or else the newest. */
  answer?: Answer & { ladder_text: string };
}

export function trialView(db: Database, { id }: { id?: string }): TrialView {
  const all = listTrials(db);
  const chosen = id === undefined ? all[0] : trialNamed(all, id);
  const answer = chosen && answerOf(chosen, triesOf(db, chosen));
  return {
    trials: all.map(({ id, project, arms }) => ({ trial: id, project, models: arms.map(({ label }) => label) })),
    answer: answer && { ...answer, ladder_text: ladderText(answer) },
  };
}

export function trialDiffs(db: Database, { id, commit }: { id: string; commit: string }): StoredDiffs {
  return storedDiffs(db, trialNamed(listTrials(db), id), commit);
}

function trialNamed(trials: readonly TrialRecord[], id: string): TrialRecord {
  const found = trials.find((trial) => trial.id === id);
  if (!found) throw new SetupError(`there is no trial ${id}`);
  return found;
}
