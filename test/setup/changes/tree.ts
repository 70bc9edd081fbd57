import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

export const KILL_AT_WRITE = join(import.meta.dirname, 'kill-at-write.cjs');

/** A folder with these files in it, deleted after the test. */
export function makeTree(files: Record<string, string> = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'aac-tree-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  return root;
}

/** Every file's text, and `null` for each folder. */
export function readTree(root: string) {
  const read = (path: string) => (lstatSync(path).isDirectory() ? null : readFileSync(path, 'utf8'));
  const names = readdirSync(root, { recursive: true }) as string[];
  return Object.fromEntries(names.sort().map((name) => [name, read(join(root, name))]));
}
