import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { asObject } from '../../../protocol/json.js';
import { messageOf } from '../../system/setup-error.js';
import { type Adapter, whyIncompatible } from './adapter.js';
import { adaptersFolder, ENTRY_FILE, installedNames, SOURCE_FILE } from './folder.js';

const PATIENCE_MS = 10_000;

export interface InstalledAdapter {
  name: string;
  source: string | null;
  /** Absent when there is a problem. */
  adapter?: Adapter;
  problem?: string;
}

export function loadAdapters(home: string): Promise<InstalledAdapter[]> {
  return Promise.all(installedNames(home).map((name) => loadInstalled(join(adaptersFolder(home), name), name)));
}

/** The default export behind an adapter's folder. */
export async function importAdapter(folder: string): Promise<unknown> {
  return (await inTime(import(pathToFileURL(join(folder, ENTRY_FILE)).href), 'load')).default;
}

/** An adapter that hangs must not keep the agent from starting. */
export function inTime<Result>(work: Promise<Result>, verb: string): Promise<Result> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(reject, PATIENCE_MS, new Error(`it did not ${verb} within ${PATIENCE_MS / 1000} s`));
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

/** Node names our own entry file in its errors, which tells the user nothing. */
export function loadFailure(error: unknown): string {
  return (messageOf(error).split('\n')[0] ?? '').replace(/ imported from .*entry\.mjs$/, '');
}

/** This is the boundary at which an adapter fails to load: the others, and the run, go on. */
async function loadInstalled(folder: string, name: string): Promise<InstalledAdapter> {
  let source: string | null = null;
  try {
    const sourceFile = join(folder, SOURCE_FILE);
    source = existsSync(sourceFile) ? readFileSync(sourceFile, 'utf8') : null;
    const adapter = await importAdapter(folder);
    const problem = whyIncompatible(adapter) ?? (asObject(adapter)?.name === name ? undefined : 'its name has changed');
    return problem ? { name, source, problem } : { name, source, adapter: adapter as Adapter };
  } catch (error) {
    return { name, source, problem: loadFailure(error) };
  }
}
