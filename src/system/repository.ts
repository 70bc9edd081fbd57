import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

export interface Repository {
  /** The main checkout, also for a folder in one of its worktrees; outside git, the folder itself. */
  project: string;
  /** The same on every machine where there is a remote, as `host/owner/name`; else `path:` and the project. */
  identity: string;
}

/** Reads git's own files, because starting git would cost every run several milliseconds. */
export function repositoryOf(cwd: string): Repository {
  const root = checkoutOf(cwd);
  if (root === undefined) return { project: homeOfWorktree(cwd), identity: `path:${homeOfWorktree(cwd)}` };
  const gitFolder = commonFolder(join(root, '.git'));
  const project = basename(gitFolder) === '.git' ? dirname(gitFolder) : root;
  const config = textOf(join(gitFolder, 'config'));
  const remote = (name: string): string | undefined =>
    new RegExp(`^\\[remote "${name}"\\][^[]*?^\\s*url\\s*=\\s*(.+)`, 'm').exec(config)?.[1];
  const url = remote('origin') ?? remote('[^"]*');
  return { project, identity: url === undefined ? `path:${project}` : normaliseRemote(url) };
}

/** Tools keep worktrees in a hidden folder of the project, so the path still names the project once git no longer can. */
export function homeOfWorktree(folder: string): string {
  return folder.replace(/[\\/]\.([^\\/]+[\\/])?worktrees[\\/][^\\/]+$/, '');
}

/** The top of the git checkout that holds a folder. */
export function checkoutOf(folder: string): string | undefined {
  const dotGit = join(folder, '.git');
  // An agent's sandbox can leave an empty `.git` behind, in the temporary folder too.
  if (
    existsSync(dotGit) &&
    (statSync(dotGit).isFile() || ['HEAD', 'config'].some((name) => existsSync(join(dotGit, name))))
  )
    return folder;
  return dirname(folder) === folder ? undefined : checkoutOf(dirname(folder));
}

/** The SSH and HTTPS addresses of one repository give one name, with no user or password in it. */
export function normaliseRemote(url: string): string {
  const address = url.trim().replace(/^"(.*)"$/, '$1');
  const bare = address.replace(/^[a-z+]+:\/\//i, '');
  // Only an address with a scheme can have a port. In `host:360/shop` the number is the owner.
  const afterHost = bare === address ? /^(\[.*?\]|[^/:]+):/ : /^(\[.*?\]|[^/:]+):(?:\d+\/)?/;
  return bare
    .replace(/^[^/]*@/, '')
    .replace(afterHost, '$1/')
    .replace(/\/{2,}/g, '/')
    .toLowerCase()
    .replace(/\/?(\.git)?\/*$/, '');
}

function commonFolder(dotGit: string): string {
  if (statSync(dotGit).isDirectory()) return dotGit;
  const own = resolve(dirname(dotGit), textOf(dotGit).replace('gitdir:', '').trim());
  return resolve(own, textOf(join(own, 'commondir')).trim());
}

function textOf(path: string): string {
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}
