import type { Environment } from '../../../../protocol/bridge.js';
import type { Database } from '../../../store/database.js';
import type { TaskOfTrial, TrialRecord, TryRecord } from '../../../store/trial-records/records.js';
import { diffOfTry, triesOf } from '../../../store/trial-records/tries.js';
import { SetupError } from '../../../system/setup-error.js';
import { plainLine, plainText } from '../../../system/text/plain-text.js';
import { shortId } from '../../../system/text/summary-text.js';
import { keptDiff } from '../../workspaces/changes.js';
import { Git } from '../../workspaces/git.js';
import { NO_FIX, verdictWord } from './wording.js';

export interface StoredDiffs extends TaskOfTrial, Pick<TrialRecord, 'project'> {
  tries: (Pick<TryRecord, 'solved' | 'detail'> & { model: string; diff: string | null })[];
}

export interface TaskDiffs extends StoredDiffs {
  /** Null once the repository no longer has the commit. */
  fix: string | null;
}

/** The attempts at the task whose commit starts with `name`. */
export function storedDiffs(db: Database, trial: TrialRecord, name: string): StoredDiffs {
  const [task, other] = trial.tasks.filter(({ commit }) => commit.startsWith(name));
  if (other) throw new SetupError(`several tasks start with ${name}; give more of the commit`);
  if (!task) throw new SetupError(`the trial has no task ${name}; \`aac trial --last --json\` lists its tasks`);
  const known = triesOf(db, trial).filter((each) => each.task === task.commit);
  const tries = trial.arms.flatMap(({ key, label }) =>
    known
      .filter(({ arm }) => arm === key)
      .map((each) => ({ model: label, solved: each.solved, detail: each.detail, diff: diffOfTry(db, each) })),
  );
  return { ...task, project: trial.project, tries };
}

/** The real fix is read from the repository, so that the store never holds one for an agent to find. */
export async function withRealFix(task: StoredDiffs, env: Environment): Promise<TaskDiffs> {
  const [fix] = await Promise.allSettled([keptDiff(new Git(task.project, env), task.parent, task.commit)]);
  return { ...task, fix: fix.status === 'fulfilled' ? fix.value : null };
}

export function diffsText({ commit, subject, fix, tries }: TaskDiffs): string {
  const section = (title: string, diff: string | null): string =>
    `=== ${plainLine(title)}\n${plainText(diff ?? '')}`.trimEnd();
  return [
    section(`The real fix, ${shortId(commit)}: ${subject}`, fix ?? NO_FIX),
    ...tries.map(({ model, solved, detail, diff }) =>
      section(`${model}: ${verdictWord(solved)}${detail ? `, ${detail}` : ''}`, diff),
    ),
  ].join('\n\n');
}
