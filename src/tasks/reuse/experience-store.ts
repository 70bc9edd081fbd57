import type { RunContext } from '../../runs/context.js';
import { type Database, openDatabase } from '../../store/database.js';
import { readTree } from '../../store/experience/git-tree.js';
import type { GoalScope, Tree } from '../../store/experience/records.js';
import { EXPERIENCE_SCHEMA } from '../../store/experience/schema.js';
import { teamUrl } from '../../system/redaction/team-url.js';
import { repositoryOf } from '../../system/repository.js';
import { messageOf } from '../../system/setup-error.js';
import type { Task } from '../task.js';

export interface Past {
  db: Database;
  at: GoalScope;
  /** The files as the task found them. */
  tree: Tree;
}

/** This is the boundary at which experience fails open: with a warning, the task goes on without it. */
export async function withExperience<Result>(
  { context, state, site, run }: Task,
  use: (past: Past) => Result | Promise<Result>,
): Promise<Result | undefined> {
  const { spec, base } = state;
  if (!spec.reuse) return undefined;
  let db: Database | undefined;
  try {
    db = openDatabase(context.home, EXPERIENCE_SCHEMA);
    const at = { repository: repositoryOf(spec.cwd).identity, folder: base.prefix, goal: spec.goal };
    return await use({ db, at, tree: await readTree(site.git, base.commit) });
  } catch (error) {
    run.warn(`${messageOf(error)}; the task goes on without experience`, 'store');
    return undefined;
  } finally {
    db?.close();
  }
}

/** Fetches what the team knows about the goal, if it shares experience. */
export async function pullFromTeam(task: Task, { repository, goal }: GoalScope): Promise<void> {
  if (!sharesExperience(task.context)) return;
  const { pullExperience } = await import('../../runs/team/experience.js');
  for (const warning of await pullExperience(task.context, repository, goal)) task.run.warn(warning);
}

/** Tells the team of an experience that was stored or retired. */
export async function pushToTeam(task: Task, id: string): Promise<void> {
  for (const warning of await shareWithTeam(task.context, id)) task.run.warn(warning);
}

/** The same outside a task. It gives the warnings. */
export async function shareWithTeam(context: RunContext, id: string): Promise<string[]> {
  if (!sharesExperience(context)) return [];
  const { pushExperience } = await import('../../runs/team/experience.js');
  return pushExperience(context, id);
}

function sharesExperience({ settings, env }: RunContext): boolean {
  return settings.team.share_experience && teamUrl(env) !== undefined;
}
