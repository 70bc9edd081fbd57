import { existsSync, readFileSync, rmSync } from 'node:fs';
import pLimit from 'p-limit';
import type { Environment } from '../../../protocol/bridge.js';
import type { Attempt, TaskState } from '../state.js';
import { gitAt, startSnapshots } from './base.js';
import { rawPath, removePath, statsAt } from './files/disk.js';
import type { Git } from './git.js';
import type { Base, SiteOptions } from './site.js';
import type { SavedTurn } from './worktrees/worktree.js';

/** Git reads every worktree's record while it removes one, and fails on a half-removed one. */
const registry = pLimit(1);

/** Release 0.1.0 kept a task's commits in the user's repository. They stay there, and new snapshots borrow them. */
export async function upgradeBase({ base, attempts }: TaskState, folder: string, env: Environment): Promise<Base> {
  if (base.snapshots !== undefined) return base;
  if (base.inPlace) return { ...base, snapshots: base.gitFolder };
  const git = gitAt(base, env);
  for (const attempt of attempts.filter(({ commit }) => commit === undefined)) await restoreStash(git, attempt);
  const { snapshots, objects } = await startSnapshots(git, folder, env, false);
  const [what, parent] = await git.fields([
    'log',
    '-1',
    '-z',
    '--no-show-signature',
    '--format=%ae %s%x00%P',
    base.commit,
  ]);
  const isDirty = what === 'aac@localhost Uncommitted work';
  return {
    ...base,
    snapshots,
    objects,
    isDirty,
    head: isDirty ? parent || undefined : base.commit,
    sharesRepository: true,
  };
}

/** The turn that was going on in one of its worktrees. */
export function turnOfFirstRelease(root: string, { commit }: Base): SavedTurn | undefined {
  const file = `${root}.left-out.json`;
  if (!existsSync(file)) return undefined;
  const madeBySetUp = (JSON.parse(readFileSync(file, 'utf8')) as string[]).map(rawPath);
  return { start: commit, before: commit, carried: [], madeBySetUp, beganAt: Date.now() };
}

/** Removes one of its worktrees. `git worktree prune` would also forget the user's own on a disk that is not mounted. */
export async function unregisterWorktree(root: string, { base, env }: SiteOptions): Promise<void> {
  if (!base.sharesRepository || !statsAt(root, '.git')?.isFile()) return;
  rmSync(`${root}.left-out.json`, { force: true });
  await removePath(root);
  if (existsSync(base.root)) await registry(() => gitAt(base, env).attempt(['worktree', 'remove', '-f', '-f', root]));
}

/** Deletes the refs with which it kept a task's commits from git's garbage collection. */
export async function dropPins({ base, env, task }: SiteOptions): Promise<void> {
  if (!base.sharesRepository || !existsSync(base.gitFolder)) return;
  const git = gitAt(base, env);
  const input = await git.run(['for-each-ref', '--format=delete %(refname)', `refs/aac/${task}`]);
  await registry(() => git.run(['update-ref', '--stdin'], { input }));
}

/** Its worktrees shared the user's stash, so an agent that a kill cut off may have popped an entry of theirs. */
async function restoreStash(git: Git, { stash = [], trajectory }: Attempt): Promise<void> {
  if (!trajectory.some(({ input }) => /\bgit\b.*\bstash\b/.test(input))) return;
  const { stdout } = await git.attempt(['log', '--walk-reflogs', '--format=%H', 'refs/stash', '--']);
  for (const [commit = '', ...message] of stash.map((entry) => entry.split(' ')).reverse())
    if (!stdout.includes(commit)) await git.run(['stash', 'store', '--message', message.join(' '), commit]);
}
