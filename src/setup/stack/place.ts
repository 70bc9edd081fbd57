import { homedir } from 'node:os';
import type { Bridge, Environment } from '../../../protocol/bridge.js';
import { dataFolder } from '../../settings/home.js';
import { SetupError } from '../../system/setup-error.js';
import { realTarget } from '../changes/files.js';
import type { Manifest } from './schemas.js';

/** Where a stack lives. */
export interface Place {
  /** The folder of the manifest. */
  project: string;
  /** The user's home. */
  home: string;
  /** aac's data folder. */
  data: string;
  env: Environment;
  bridges: readonly Bridge[];
}

export type Scope = Manifest['scope'];

export function placeOf(project: string, env: Environment, bridges: readonly Bridge[]): Place {
  return { project, home: env.HOME || homedir(), data: dataFolder(env), env, bridges };
}

export function targetNames({ bridges }: Pick<Place, 'bridges'>): string[] {
  return bridges.filter(({ skillFolders }) => skillFolders).map(({ name }) => name);
}

/** With links resolved, since people link one harness's folder to another's. aac installs into the first. */
export function skillFolders(place: Place, target: string, scope: Scope): string[] {
  const folders = place.bridges.find(({ name }) => name === target)?.skillFolders?.(place);
  if (!folders) throw new SetupError(`"${target}" is not a target; choose from ${targetNames(place).join(', ')}`);
  return [...new Set(folders[scope].map((folder) => realTarget(folder)))];
}

/** Each project has its own stack in the record of written files, and the user has one. */
export function ownerOf(place: Place, scope: Scope): string {
  return scope === 'user' ? 'stack:user' : `stack:${realTarget(place.project)}`;
}
