import { readFileSync } from 'node:fs';

/** One of a harness's own settings files. Most do not exist, and the harness itself reports one that is broken. */
export function readHarnessSettings<Value>(file: string, parse: (text: string) => Value): Value | undefined {
  try {
    return parse(readFileSync(file, 'utf8').replace(/^\uFEFF/, ''));
  } catch {
    return undefined;
  }
}
