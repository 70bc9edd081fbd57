import type { Git } from '../../workspaces/git.js';
import type { Candidate } from './candidate.js';
import { subjectOf } from './history.js';

/** The one of `others` that makes the same fix, if any. */
export async function twinOf(
  git: Git,
  commit: Candidate,
  others: readonly Candidate[],
): Promise<Candidate | undefined> {
  const own = fixOf(commit.source);
  for (const other of others) {
    if (own !== '' && own === fixOf(other.source)) return other;
    if (commit.message.includes(`commit ${other.id}`) && !/revert/i.test(commit.message)) return other;
    if (other.message.includes(`commit ${commit.id}`) && !/revert/i.test(other.message)) return other;
    // On one branch, two commits with one message are two fixes.
    const isAlike = lookAlike(commit, other) || isPartOf(commit, other) || isPartOf(other, commit);
    if (isAlike && (await areOnTwoBranches(git, commit, other))) return other;
  }
  return undefined;
}

function fixOf(source: Candidate['source']): string {
  const lines = source.flatMap(({ path, added, removed }) => [
    ...removed.map((line) => `${path}-${line.trim()}`),
    ...added.map((line) => `${path}+${line.trim()}`),
  ]);
  return lines.join('\n');
}

/** A backport is adapted to older code, and its subject may gain the name of a branch. */
function lookAlike(a: Candidate, b: Candidate): boolean {
  const [first, second] = [subjectOf(a), subjectOf(b)];
  const sharesFile = a.source.some(({ path }) => b.source.some((other) => other.path === path));
  return sharesFile && (first.includes(second) || second.includes(first));
}

/** An older branch may need only some of a fix's files. */
function isPartOf({ source }: Candidate, whole: Candidate): boolean {
  const fixes = whole.source.map((change) => fixOf([change]));
  return fixOf(source) !== '' && source.every((change) => fixes.includes(fixOf([change])));
}

async function areOnTwoBranches(git: Git, a: Candidate, b: Candidate): Promise<boolean> {
  const fork = (await git.attempt(['merge-base', a.id, b.id])).stdout.trim();
  return fork !== a.id && fork !== b.id;
}
