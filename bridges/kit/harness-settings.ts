import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** One of a harness's own settings files. Most do not exist, and the harness itself reports one that is broken. */
export function readHarnessSettings<Value>(file: string, parse: (text: string) => Value): Value | undefined {
  try {
    return parse(readFileSync(file, 'utf8').replace(/^\uFEFF/, ''));
  } catch {
    return undefined;
  }
}

/** A folder and all above it, in any of which a harness may find a project's settings. */
export function ancestorsOf(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...ancestorsOf(dirname(folder))];
}
