import { existsSync, lstatSync, readlinkSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { pathMatcher } from '../../system/path-patterns.js';
import { unlessGone } from '../../system/process-table.js';
import { pathText } from './files/disk.js';
import { ancestry } from './files/entries.js';
import { type Git, RAW } from './git.js';
import { pathWithin } from './relocate.js';

const DEPENDENCIES =
  /^(node_modules|bower_components|vendor|deps|Pods|__pypackages__|\.bundle|\.yarn|\.pnp\..+|.+\.egg-info)$/;
/** Harnesses name their instruction files in capitals, as in `NAME.md` and `NAME.local.md`. */
const INSTRUCTIONS = /^[A-Z]+(\.\w+)?\.md$/;
const [GITLINK, LINK] = ['160000 ', '120000 '];

export interface CarryRules {
  /** The user's own patterns. */
  patterns: readonly string[];
  /** False when a set-up command installs them. */
  dependencies: boolean;
  /** The bridges in use. A harness keeps a project's permissions in `.NAME/` or `NAME.json`. */
  harnesses: readonly string[];
}

/** What a checkout holds that no commit does. Paths start at its top. */
export interface Survey {
  /** Copied into each worktree. */
  carried: string[];
  leftBehind: string[];
  /** The commit that the index has for each. */
  submodules: Map<string, string>;
  /** Whether there is uncommitted work. */
  isDirty: boolean;
}

export async function surveyCheckout(git: Git, prefix: string, home: string, rules: CarryRules): Promise<Survey> {
  const root = git.cwd;
  const [outsiders, submodules] = await Promise.all([listOutsiders(git), listSubmodules(git)]);
  const untracked = outsiders.untracked.map(pathText);
  const isRequested = pathMatcher(rules.patterns, prefix);
  const isHarnessFile = (name: string): boolean =>
    rules.harnesses.some((harness) => name === `.${harness}` || name.replace(/\.jsonc?$/, '') === harness);
  const isWanted = (path: string): boolean =>
    isDependency(root, path)
      ? rules.dependencies
      : INSTRUCTIONS.test(basename(path)) || (path.split('/').some(isHarnessFile) && basename(path) !== 'worktrees');

  // `node_modules/` in .gitignore does not match a link of that name, and committing the link would share the folder.
  const linked = untracked.filter(
    (path) =>
      DEPENDENCIES.test(basename(path)) && lstatSync(join(root, path), { throwIfNoEntry: false })?.isSymbolicLink(),
  );
  const isOurs = (path: string): boolean => pathWithin(home, join(root, path)) !== undefined;
  const ignored = [...outsiders.ignored.map(pathText), ...linked].filter((path) => !isOurs(path));
  const nested = untracked.filter((path) => path.endsWith('/') && !isOurs(path));
  const insideIgnored = rules.patterns
    .map((pattern) => withoutSlash(prefix + pattern))
    .filter(
      (path) =>
        existsSync(join(root, path)) &&
        ancestry(path)
          .slice(0, -1)
          .some((part) => ignored.includes(part)),
    );
  const taken = ignored.filter((path) => isRequested(path) || isWanted(path));
  const carried = new Set([
    ...taken,
    ...insideIgnored,
    ...[...submodules.keys()].filter((path) => existsSync(join(root, path))),
  ]);
  for (const path of nested.map(withoutSlash)) {
    if (isRequested(path)) carried.add(path);
    else ignored.push(path);
  }
  return {
    carried: [...carried],
    leftBehind: ignored.filter((path) => !carried.has(path)),
    submodules,
    isDirty: outsiders.isDirty,
  };
}

/** Whether a path is, or lies in, a folder of installed packages. */
export function isDependency(root: string, path: string): boolean {
  return ancestry(path).some((part) => DEPENDENCIES.test(basename(part)) || existsSync(join(root, part, 'pyvenv.cfg')));
}

/** What the index does not have, as raw paths. An untracked one that ends in a slash is a repository of its own. */
export async function listOutsiders(git: Git): Promise<{ ignored: string[]; untracked: string[]; isDirty: boolean }> {
  const status = ['status', '--porcelain', '-z', '--no-renames', '-uall', '--ignored=matching', '--ignore-submodules'];
  const rows = await git.fields(status, RAW);
  const marked = (mark: string): string[] =>
    rows.flatMap((row) => (row.startsWith(mark) ? row.slice(mark.length) : []));
  const ignored = marked('!! ').map(withoutSlash);
  return { ignored, untracked: marked('?? '), isDirty: rows.length > ignored.length };
}

export async function listSubmodules(git: Git): Promise<Survey['submodules']> {
  const rows = (await git.fields(['ls-files', '-z', '--stage'])).filter((row) => row.startsWith(GITLINK));
  return new Map(rows.map((row) => [pathOfRow(row), row.split(' ')[1] ?? '']));
}

/** Links of a commit that name the checkout by its full path. In a worktree, they still lead to the user's files. */
export async function linksIntoCheckout(git: Git, commit: string): Promise<string[]> {
  const links = (await git.fields(['ls-tree', '-r', '-z', commit]))
    .filter((row) => row.startsWith(LINK))
    .map(pathOfRow);
  return links.filter((path) => {
    const target = unlessGone(() => readlinkSync(join(git.cwd, path))) ?? '';
    return isAbsolute(target) && pathWithin(git.cwd, target) !== undefined;
  });
}

function pathOfRow(row: string): string {
  return row.slice(row.indexOf('\t') + 1);
}

function withoutSlash(path: string): string {
  return path.replace(/\/$/, '');
}
