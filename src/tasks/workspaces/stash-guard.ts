import type { ToolCall } from '../verifiers/checks.js';
import type { Git } from './git.js';

const USES_STASH = /\bgit\b.*\bstash\b/;

/** Each entry as its commit, a space and its message; the latest first. */
export async function listStash(git: Git): Promise<string[]> {
  const { stdout } = await git.attempt(['log', '--walk-reflogs', '--format=%H %gs', 'refs/stash', '--']);
  return stdout.split('\n').filter(Boolean);
}

/** All worktrees share one stash, so an agent's `git stash pop` can take an entry of the user's. This puts it back. */
export async function restoreStash(
  git: Git,
  before: readonly string[],
  trajectory: readonly ToolCall[],
): Promise<void> {
  if (before.length === 0 || !trajectory.some(({ input }) => USES_STASH.test(input))) return;
  const now = await listStash(git);
  for (const entry of before.filter((old) => !now.includes(old)).reverse()) {
    const [commit = '', ...message] = entry.split(' ');
    await git.run(['stash', 'store', '--message', message.join(' '), commit]);
  }
}
