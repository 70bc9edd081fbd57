import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Environment } from '../../../protocol/bridge.js';
import { asString, parseObject } from '../../../protocol/json.js';
import { pathMatcher } from '../../system/path-patterns.js';
import { gitAt, type Location, startSnapshots } from './base.js';
import { fileAt } from './changes.js';
import { pathText, rawPath } from './files/disk.js';
import { FILE, isBlob, setEntry, usualMode } from './files/entries.js';
import { Git } from './git.js';
import { escapeRegExp } from './relocate.js';
import type { Base } from './site.js';
import { Snapshots } from './snapshots.js';
import { type CarryRules, isDependency, surveyCheckout } from './survey.js';

/** Compilers keep the project's own code here, as it was when they last ran. */
const CACHES = String.raw`(^|/)node_modules/\.(cache|vite|vitest)/$`;

/** The user's repository, and those of its ignored files that every sealed workspace gets. */
export interface Source extends Location {
  env: Environment;
  carried: string[];
  harnesses: readonly string[];
}

/** A file that a sealed base has in place of the commit's. */
export interface Replacement {
  path: string;
  text: string;
  /** False takes the file out instead, if the commit has this very text. */
  isWanted: boolean;
}

/** Dependencies and a harness's permissions are needed, but today's instructions could tell of later work. */
export async function sourceAt(location: Location, env: Environment, home: string, rules: CarryRules): Promise<Source> {
  const { root, prefix } = location;
  const { carried } = await surveyCheckout(gitAt(location, env), prefix, home, rules);
  const isRequested = pathMatcher(rules.patterns, prefix);
  const isNeeded = (path: string): boolean => !path.endsWith('.md') || isRequested(path) || isDependency(root, path);
  const wanted = [...carried, ...(await harnessSettings(gitAt(location, env), rules.harnesses))];
  return { ...location, env, carried: wanted.filter(isNeeded), harnesses: rules.harnesses };
}

/** Those that git does not ignore. An older commit may lack them, and the harness would then deny every edit. */
async function harnessSettings(git: Git, harnesses: readonly string[]): Promise<string[]> {
  if (harnesses.length === 0) return [];
  const patterns = harnesses.flatMap((name) => [`:(glob).${name}/*`, `:(glob)${name}.json*`]);
  const paths = await git.fields(['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', ...patterns]);
  return paths.filter((path) => /\.(jsonc?|toml)$/.test(path) && existsSync(join(git.cwd, path)));
}

/**
 * A base with the files of a past commit, or with none. Its repository, in `folder`, holds those files and nothing else:
 * no history, and no way back to the user's.
 */
export async function sealedBase(
  source: Source,
  folder: string,
  from?: string,
  replacements: readonly Replacement[] = [],
): Promise<Base> {
  const { root, prefix, env } = source;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const history = await startSnapshots(new Git(root, env), folder, env, false);
  const borrowing = new Snapshots({ root, ...history }, env);
  const files = new Map(await borrowing.filesOf(from));
  for (const { path, text, isWanted } of replacements) {
    if (isWanted)
      setEntry(files, rawPath(path), await borrowing.store({ mode: usualMode(FILE), bytes: Buffer.from(text) }));
    else if (from && (await fileAt(borrowing.git, from, path)) === text) setEntry(files, rawPath(path), undefined);
  }
  const commit = await borrowing.commit(undefined, files, 'Initial commit');
  const pack = join(history.snapshots, 'objects/pack/pack');
  await borrowing.git.run(['pack-objects', '--revs', '--quiet', pack], { input: `${commit}\n` });

  const paths = [...files].flatMap(([path, entry]) => (isBlob(entry) ? pathText(path) : []));
  const names = (await packageNames(borrowing.git, commit, paths)).map(escapeRegExp);
  const withheld = [
    CACHES,
    // A tool may depend on a later release of the project itself.
    ...names.map((name) => `(^|/)(node_modules|site-packages)/${name}/$`),
    ...source.harnesses.map((harness) => String.raw`(^|/)\.${escapeRegExp(harness)}/.*\.md$`),
  ];
  const isTracked = (carried: string): boolean => paths.some((path) => `${path}/`.startsWith(`${carried}/`));
  const sealed = { carried: source.carried.filter((path) => !isTracked(path)), withheld: withheld.join('|') };
  const { snapshots } = history;
  return { root, prefix, gitFolder: snapshots, snapshots, commit, head: commit, leftOut: [], inPlace: false, sealed };
}

/** Gives a workspace's repository its own copy of what it borrows. */
export async function dissociate(root: string, env: Environment): Promise<void> {
  const loans = join(root, '.git/objects/info/alternates');
  if (!existsSync(loans)) return;
  await new Git(root, env).run(['repack', '-a', '-q', '-n']);
  rmSync(loans);
}

/** The names under which npm or pip would install the project. */
async function packageNames(git: Git, commit: string, paths: readonly string[]): Promise<string[]> {
  const folders = paths.flatMap((path) => (posix.basename(path) === '__init__.py' ? posix.dirname(path) : []));
  const names = folders
    .filter((folder) => !folders.includes(posix.dirname(folder)))
    .map((path) => posix.basename(path));
  // Deeper ones are examples and fixtures, which may have any name.
  for (const path of paths.filter((each) => /^([^/]+\/[^/]+\/)?package\.json$/.test(each))) {
    const name = asString(parseObject(((await fileAt(git, commit, path)) ?? '').trim())?.name);
    if (name) names.push(name);
  }
  return names;
}
