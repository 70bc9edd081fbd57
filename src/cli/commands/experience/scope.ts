import { dataFolder } from '../../../settings/home.js';
import type { Database } from '../../../store/database.js';
import { openForReading } from '../../../store/database.js';
import { EXPERIENCE_SCHEMA } from '../../../store/experience/schema.js';
import { repositoryOf } from '../../../system/repository.js';

export const SCOPE_OPTION = {
  'all-projects': { type: 'boolean', default: false, describe: 'Of every repository, not only this one' },
} as const;

export function repositoryIn(flags: { allProjects: boolean }): string | undefined {
  return flags.allProjects ? undefined : repositoryOf(process.cwd()).identity;
}

/** With no store yet, it is an empty one and nothing is created. */
export function openExperience(): Database {
  return openForReading(dataFolder(process.env), EXPERIENCE_SCHEMA);
}
