import { copyFileSync, existsSync, mkdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Environment } from '../../../../protocol/bridge.js';
import { rawPath } from '../files/disk.js';
import { Git, quotePath, RAW } from '../git.js';
import { listSubmodules } from '../survey.js';

/** Settings that say where a repository lies and how it is stored, or that lead back into it. */
const NOT_COPIED =
  /^(core\.(repositoryformatversion|bare|worktree|hookspath|sparsecheckout.*|fsmonitor|splitindex|sharedrepository)$|(extensions|include|includeif|index|maintenance)\.|lfs\.storage$|remote\..*\.pushurl$|diff\..*\.(textconv|command)$)/;
const OWN_SETTINGS: Setting[] = [
  // Git must not go on working in the background when the folder has passed to another attempt.
  ['gc.auto', '0'],
  ['maintenance.auto', 'false'],
  // A commit here holds the user's uncommitted work, and their encrypted files in the clear.
  ['url.aac-attempts-cannot-push://.pushinsteadof', ''],
];

type Setting = [key: string, value: string];

/** What a workspace's repository starts with: the files of its git folder, as raw text. */
export type Likeness = Record<string, string>;

/** Copies of a repository's refs, settings and ignore rules, and a loan of its objects. No stash and no hook. */
export async function likenessOf(git: Git, moreObjects: readonly string[] = []): Promise<Likeness> {
  const paths = ['objects', 'info/exclude', 'shallow'].flatMap((path) => ['--git-path', path]);
  const [facts, refs, settings] = await Promise.all([
    git.attempt(['rev-parse', '--show-object-format', ...paths, '--verify', '--quiet', 'HEAD']),
    git.run(['for-each-ref', '--format=%(objectname) %(refname)', 'refs/heads', 'refs/tags', 'refs/remotes'], RAW),
    settingsOf(git),
  ]);
  const [format, objects = '', exclude = '', shallow = '', head] = facts.stdout.split('\n');
  const copyOf = (name: string, file: string): Likeness =>
    existsSync(resolve(git.cwd, file)) ? { [name]: readFileSync(resolve(git.cwd, file), 'latin1') } : {};
  const layout: Setting[] =
    format === 'sha256'
      ? [
          ['core.repositoryformatversion', '1'],
          ['extensions.objectformat', format],
        ]
      : [['core.repositoryformatversion', '0']];
  return {
    HEAD: `${head || 'ref: refs/heads/main'}\n`,
    config: [...layout, ...settings, ...OWN_SETTINGS].map(settingText).join(''),
    'packed-refs': refs,
    'objects/info/alternates': [...moreObjects, resolve(git.cwd, objects)].map((path) => `${rawPath(path)}\n`).join(''),
    ...copyOf('info/exclude', exclude),
    ...copyOf('shallow', shallow),
  };
}

/** Of each submodule that is checked out, at any depth, by its path from `root`. */
export async function likenessesOfSubmodules(
  root: string,
  paths: readonly string[],
  env: Environment,
): Promise<[string, Likeness][]> {
  const found: [string, Likeness][] = [];
  for (const path of paths.filter((each) => existsSync(join(root, each, '.git')))) {
    const git = new Git(join(root, path), env);
    const inner = [...(await listSubmodules(git)).keys()].map((each) => `${path}/${each}`);
    found.push([path, await likenessOf(git)], ...(await likenessesOfSubmodules(root, inner, env)));
  }
  return found;
}

/** Makes a folder a repository of its own. */
export function writeRepository(root: string, likeness: Likeness): void {
  for (const folder of ['refs/heads', 'refs/tags', 'hooks', 'info', 'objects/info', 'objects/pack'])
    mkdirSync(join(root, '.git', folder), { recursive: true });
  for (const [name, text] of Object.entries(likeness)) writeFileSync(join(root, '.git', name), text, 'latin1');
}

/** Git looks again at files that are no older than the index, so a copy must not look newer than the original. */
export function copyIndex(from: string, to: string): void {
  const seconds = Math.floor(statSync(from).mtimeMs / 1000);
  copyFileSync(from, to);
  utimesSync(to, seconds, seconds);
}

/** The repository's own, and who the user is, since a global file may say that only for some folders. */
async function settingsOf(git: Git): Promise<Setting[]> {
  const fields = await git.fields(['config', '--list', '--show-scope', '-z'], RAW);
  return fields.flatMap((scope, at): Setting[] => {
    const [key = '', ...lines] = at % 2 === 0 ? (fields[at + 1] ?? '').split('\n') : [];
    const isCopied =
      (scope === 'local' || scope === 'worktree' || key.startsWith('user.')) && key !== '' && !NOT_COPIED.test(key);
    return isCopied ? [[key, lines.length > 0 ? lines.join('\n') : 'true']] : [];
  });
}

function settingText([key, value]: Setting): string {
  const [first, last] = [key.indexOf('.'), key.lastIndexOf('.')];
  const subsection = first === last ? '' : ` ${quotePath(key.slice(first + 1, last))}`;
  return `[${key.slice(0, first)}${subsection}]\n\t${key.slice(last + 1)} = ${quotePath(value)}\n`;
}
