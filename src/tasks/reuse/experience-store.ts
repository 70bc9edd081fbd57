import { messageOf } from '../../errors/setup-error.js';
import { readTree } from '../../experience/git-tree.js';
import type { Situation, Tree } from '../../experience/records.js';
import { EXPERIENCE_SCHEMA } from '../../experience/schema.js';
import { type Database, openDatabase } from '../../store/database.js';
import { repositoryOf } from '../../store/repository.js';
import type { Task } from '../task.js';

export interface Past {
  db: Database;
  at: Situation;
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
