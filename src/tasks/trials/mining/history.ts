import type { Git } from '../../workspaces/git.js';

const PLAIN = ['--stdin', '-r', '--no-renames', '--no-ext-diff', '--no-textconv'];
/** A longer line is generated, and only slows the search for names. */
const LONGEST_LINE = 1000;

export interface Commit {
  id: string;
  /** Absent for the first commit, and for the oldest of a shallow clone. */
  parent?: string;
  /** The earlier of its two dates, in milliseconds since 1970. */
  time: number;
  message: string;
  /** From the top of the repository. */
  paths: string[];
}

/** What a commit does to one file. */
export interface FileChange {
  path: string;
  isNew: boolean;
  added: string[];
  removed: string[];
}

/** The newest commits that are no merges, on the current branch and on all that were merged into it. */
export async function newestCommits(git: Git, count: number, prefix: string): Promise<Commit[]> {
  if ((await git.attempt(['rev-parse', '--verify', '--quiet', 'HEAD'])).exitCode !== 0) return [];
  const within = prefix === '' ? [] : ['--full-history', '--', `:(top,literal)${prefix}`];
  const format = ['-z', '--no-show-signature', '--encoding=UTF-8', '--format=%H %at %ct %P%n%B'];
  const rows = await git.fields(['log', '--no-merges', `--max-count=${count}`, ...format, 'HEAD', ...within]);
  const commits = rows.map((row): Commit => {
    const [head = '', ...lines] = row.split(/\r?\n/);
    const [id = '', written, committed, parent] = head.split(' ');
    const time = Math.min(Number(written), Number(committed)) * 1000;
    return { id, parent: parent || undefined, time, message: lines.join('\n').trim(), paths: [] };
  });
  const byId = new Map(commits.map((commit) => [commit.id, commit]));
  const fields = await git.fields(['diff-tree', ...PLAIN, '-z', '--name-status'], { input: linesOf(commits) });
  let current: Commit | undefined;
  for (let at = 0; at < fields.length; at += 1) {
    const commit = byId.get(fields[at] ?? '');
    if (commit) current = commit;
    else current?.paths.push(fields[++at] ?? '');
  }
  return commits;
}

/** The lines that each of these commits adds and removes, by its ID. */
export async function changesOf(git: Git, commits: readonly Commit[]): Promise<Map<string, FileChange[]>> {
  const changes = new Map(commits.map(({ id }): [string, FileChange[]] => [id, []]));
  const patches = await git.run(['diff-tree', ...PLAIN, '-p', '-U0'], { input: linesOf(commits) });
  let files: FileChange[] = [];
  let file: FileChange | undefined;
  let isInHunk = false;
  for (const line of patches.split('\n')) {
    if (line.length > LONGEST_LINE) continue;
    if (isInHunk && /^[+-]/.test(line))
      file?.[line.startsWith('+') ? 'added' : 'removed'].push(line.slice(1).trimEnd());
    else if (line.startsWith('@@')) isInHunk = true;
    else if (line.startsWith('diff --git ')) {
      file = { path: / "?b\/(.*?)"?$/.exec(line)?.[1] ?? '', isNew: false, added: [], removed: [] };
      files.push(file);
      isInHunk = false;
    } else if (file && line.startsWith('new file mode')) file.isNew = true;
    else files = changes.get(line) ?? files;
  }
  return changes;
}

export function subjectOf({ message }: Pick<Commit, 'message'>): string {
  return message.split('\n', 1)[0] ?? '';
}

function linesOf(commits: readonly Commit[]): string {
  return commits.map(({ id }) => `${id}\n`).join('');
}
