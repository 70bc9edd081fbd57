import type { Environment } from '../../../../protocol/bridge.js';
import type { Database } from '../../../store/database.js';
import type { TaskOfTrial, TrialRecord, TryRecord } from '../../../store/trial-records/records.js';
import { diffOfTry, triesOf } from '../../../store/trial-records/tries.js';
import { SetupError } from '../../../system/setup-error.js';
import { plainLine, plainText } from '../../../system/text/plain-text.js';
import { shortId } from '../../../system/text/summary-text.js';
import { keptDiff } from '../../workspaces/changes.js';
import { Git } from '../../workspaces/git.js';
import { verdictWord } from './wording.js';

export interface TaskDiffs extends TaskOfTrial {
  /** Null once the repository no longer has the commit. */
  fix: string | null;
  tries: (Pick<TryRecord, 'solved' | 'detail'> & { model: string; diff: string | null })[];
}

/** The real fix is read from the repository, so that the store never holds one for an agent to find. */
export async function diffsOf(db: Database, trial: TrialRecord, name: string, env: Environment): Promise<TaskDiffs> {
  const [task, other] = trial.tasks.filter(({ commit }) => commit.startsWith(name));
  if (other) throw new SetupError(`several tasks start with ${name}; give more of the commit`);
  if (!task) throw new SetupError(`the trial has no task ${name}; \`aac trial --last --json\` lists its tasks`);
  const known = triesOf(db, trial).filter((each) => each.task === task.commit);
  const tries = trial.arms.flatMap(({ key, label }) =>
    known
      .filter(({ arm }) => arm === key)
      .map((each) => ({ model: label, solved: each.solved, detail: each.detail, diff: diffOfTry(db, each) })),
  );
  const [fix] = await Promise.allSettled([keptDiff(new Git(trial.project, env), task.parent, task.commit)]);
  return { ...task, fix: fix.status === 'fulfilled' ? fix.value : null, tries };
}

export function diffsText({ commit, subject, fix, tries }: TaskDiffs): string {
  const section = (title: string, diff: string | null): string =>
    `=== ${plainLine(title)}\n${plainText(diff ?? '')}`.trimEnd();
  return [
    section(`The real fix, ${shortId(commit)}: ${subject}`, fix ?? 'The repository no longer has this commit.'),
    ...tries.map(({ model, solved, detail, diff }) =>
      section(`${model}: ${verdictWord(solved)}${detail ? `, ${detail}` : ''}`, diff),
    ),
  ].join('\n\n');
}
