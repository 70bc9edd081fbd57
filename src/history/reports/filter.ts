import { resolve } from 'node:path';
import type { Database } from '../../store/database.js';
import { repositoryOf } from '../../system/repository.js';
import type { Scope } from './period.js';
import type { Filter } from './types.js';

/** Finds the runs and the models that a filter's words name. */
export function filtered(db: Database, filter: Filter, cwd: string): Pick<Scope, 'only'> {
  const { project, model, agent } = filter;
  if ((project ?? model ?? agent) === undefined) return {};
  const models = model === undefined ? undefined : modelsLike(db, model);
  const isProject = project === undefined ? () => true : projectTest(project, cwd);
  // A task has no spend of its own, and goes with its attempts.
  const runs = db
    .prepare<[object], { key: number; project: string; task: number | null }>(`
      SELECT runs.key, runs.project, task.key AS task FROM runs
      LEFT JOIN runs task ON task.id = runs.parent AND task.bridge = 'task'
      WHERE runs.bridge = coalesce(@agent, runs.bridge)
        AND (@models IS NULL OR runs.key IN (SELECT run FROM spend WHERE model IN (SELECT value FROM json_each(@models))))`)
    .all({ agent: agent ?? null, models: models ? JSON.stringify(models) : null })
    .filter((run) => isProject(run.project));
  return { only: { filter, models, runs: runs.flatMap(({ key, task }) => (task === null ? key : [key, task])) } };
}

/** A whole name means that model alone, so `m-5` leaves out `m-5-mini`. Any other word is a part of a name. */
function modelsLike(db: Database, word: string): string[] {
  const known = db.prepare<[], string>('SELECT DISTINCT model FROM spend').pluck().all();
  return known.includes(word) ? [word] : known.filter((name) => name.toLowerCase().includes(word.toLowerCase()));
}

/** A project is named by a path into it, or by the end of its own path. */
function projectTest(word: string, cwd: string): (project: string) => boolean {
  const withSlashes = (path: string): string => `/${path}/`.replace(/[\\/]+/g, '/');
  const here = /^[./\\]/.test(word) ? repositoryOf(resolve(cwd, word)).project : undefined;
  return (project) => project === here || withSlashes(project).endsWith(withSlashes(word));
}
