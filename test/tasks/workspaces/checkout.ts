import { join } from 'node:path';
import { ROOT } from '../../support/aac.js';
import { FIX, project } from '../project.js';

export type Project = ReturnType<typeof project>;

/** The variables under which aac dies at its Nth rename into a folder. */
export const killedAt = (count: number, folder: string) => ({
  NODE_OPTIONS: `--require ${JSON.stringify(join(ROOT, 'test/tasks/workspaces/kill-at.cjs'))}`,
  KILL_AT: String(count),
  KILL_IN: folder,
});

/** A project whose agent runs a script and then fixes sum.js. Its git has an identity, and may clone local folders. */
export function scripted(script: string, options?: Parameters<typeof project>[1]) {
  const p = project({ small: [{ shell: `sh "$OUT/script.sh" > "$OUT/seen" 2>&1; ${FIX.shell}` }] }, options);
  p.write(p.outside('script.sh'), script);
  p.write(p.outside('.gitconfig'), '[user]\nname=dev\nemail=dev@example.com\n[protocol "file"]\nallow=always\n');
  return { ...p, seen: () => p.read(p.outside('seen')) };
}

/** Every byte of the user's git folder: index, refs, stash, settings, hooks and objects. */
export const gitFolder = (p: Project) => p.sh('find .git -type f | sort | xargs cksum');

export const ONCE = ['--repairs', '0', '--no-reuse'];
