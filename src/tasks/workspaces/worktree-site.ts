import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import type { Environment } from '../../../protocol/bridge.js';
import { SetupError } from '../../system/setup-error.js';
import { shortId } from '../../system/text/summary-text.js';
import { oneAtATime } from '../one-at-a-time.js';
import { applyCommit } from './apply.js';
import { gitAt, usersFolder } from './base.js';
import { carryInto } from './carry.js';
import { Git } from './git.js';

import { checkoutNames, type Move, relocateEnvironment, relocateText } from './relocate.js';
import type { Application, Base, Place, Site, Workspace } from './site.js';
import { commitFolder, copyIndex, overlayCommit } from './snapshot.js';

const CHECK = 'check';
/** Git reads every worktree's record while it adds or removes one, and fails on a half-written one. */
const registry = oneAtATime();

export interface SiteOptions {
  task: string;
  base: Base;
  /** A folder of the task's own. */
  folder: string;
  env: Environment;
  carried: readonly string[];
  /** Makes a new workspace able to run the tests. */
  setUp?(place: Place): Promise<void>;
}

/** A worktree for each line of attempts, and one for the checks that no agent ever touches. */
export class WorktreeSite implements Site {
  readonly git: Git;
  readonly base: Base;
  readonly #open = new Map<string, Workspace>();
  readonly #checks = oneAtATime();
  #checkPlace?: Place;

  constructor(private readonly options: SiteOptions) {
    this.base = options.base;
    this.git = gitAt(options.base, options.env);
  }

  async open(name: string, commit: string): Promise<Workspace> {
    const known = this.#open.get(name);
    if (known) return known;
    const place = await this.#create(name);
    const { root, index, leftOutFile } = this.#pathsOf(name);
    const own = new Git(root, this.options.env);
    await this.options.setUp?.(place);
    const madeBySetUp = this.options.setUp
      ? await own.fields(['ls-files', '-z', '-o', '--exclude-standard', '--directory'])
      : [];
    // The agent may do as it likes with the worktree's own index.
    copyIndex(join(await own.line(['rev-parse', '--absolute-git-dir']), 'index'), index);
    if (commit !== this.base.commit)
      await own.with({ GIT_INDEX_FILE: index }).run(['read-tree', '--reset', '-u', commit]);
    const leftOut = [...this.options.carried, ...madeBySetUp.map((path) => path.replace(/\/$/, ''))];
    writeFileSync(leftOutFile, JSON.stringify(leftOut));
    const workspace = { ...place, root, snapshot: (message: string) => this.#snapshot(name, message) };
    this.#open.set(name, workspace);
    return workspace;
  }

  async salvage(name: string, message: string): Promise<string | undefined> {
    const { root, leftOutFile } = this.#pathsOf(name);
    return existsSync(leftOutFile) && existsSync(root) ? this.#snapshot(name, message) : undefined;
  }

  async discard(name: string): Promise<void> {
    const { home, root, leftOutFile } = this.#pathsOf(name);
    this.#open.delete(name);
    // First, so that a half-removed worktree is never taken for an attempt's work.
    await rm(leftOutFile, { force: true });
    await rm(root, { recursive: true, force: true, maxRetries: 3 });
    // `git worktree prune` would also forget the user's own worktrees on a disk that is not mounted.
    if (existsSync(this.base.root)) await registry(() => this.git.attempt(['worktree', 'remove', '-f', '-f', root]));
    await rm(home, { recursive: true, force: true });
  }

  inspect<Result>(commit: string, work: (place: Place) => Promise<Result>): Promise<Result> {
    return this.#checks(async () => {
      this.#checkPlace ??= await this.#create(CHECK);
      const git = new Git(this.#pathsOf(CHECK).root, this.options.env);
      const kept = this.options.carried.flatMap((path) => ['-e', `/${path.replace(/[\\*?[ ]/g, '\\$&')}`]);
      await git.run(['checkout', '--quiet', '--force', '--detach', commit]);
      // What one check built must not be what the next one tests.
      await git.run(['clean', '-ffdxq', ...kept]);
      await git.run(['reset', '--quiet', this.base.commit, '--']);
      mkdirSync(this.#checkPlace.cwd, { recursive: true });
      return work(this.#checkPlace);
    });
  }

  async aside<Result>(commit: string, work: (workspace: Workspace) => Promise<Result>): Promise<Result> {
    const name = `aside-${randomUUID()}`;
    return work(await this.open(name, commit)).finally(() => this.discard(name));
  }

  overlay(onto: string, from: string, paths: readonly string[]): Promise<string> {
    return overlayCommit(this.git, this.options.folder, onto, from, paths);
  }

  async pin(commit: string): Promise<void> {
    await this.git.run(['update-ref', `refs/aac/${this.options.task}/${commit}`, commit]);
  }

  async keep(commit: string): Promise<{ branch: string }> {
    const id = shortId(this.options.task);
    // A branch named `aac` leaves no room for `aac/…`, and a resumed task may have left a branch before.
    for (const branch of [`aac/${id}`, `aac-${id}`, `aac-${id}-${shortId(commit)}`]) {
      const at = (await this.git.attempt(['rev-parse', '--verify', '--quiet', `refs/heads/${branch}`])).stdout.trim();
      if (at === commit || (await this.git.attempt(['branch', '--no-track', branch, commit])).exitCode === 0)
        return { branch };
    }
    throw new SetupError(`cannot make a branch for the result; it is the commit ${commit}`);
  }

  apply(commit: string): Promise<Application> {
    return applyCommit(usersFolder(this.base, this.options.env, this.options.folder), this.base.commit, commit);
  }

  async close(isOver: boolean): Promise<void> {
    for (const name of worktreeNames(this.options.folder)) await this.discard(name);
    if (!isOver || !existsSync(this.base.root)) return;
    const input = await this.git.run(['for-each-ref', '--format=delete %(refname)', `refs/aac/${this.options.task}`]);
    await registry(() => this.git.run(['update-ref', '--stdin'], { input }));
  }

  async #create(name: string): Promise<Place> {
    const { home, root } = this.#pathsOf(name);
    if (existsSync(home)) await this.discard(name);
    mkdirSync(home, { recursive: true, mode: 0o700 });
    const inCheckout = new Git(this.base.root, this.options.env);
    await registry(() => inCheckout.run(['worktree', 'add', '--quiet', '--force', '--detach', root, this.base.commit]));
    const [move, cwd] = [this.#moveTo(name), resolve(root, this.base.prefix)];
    await carryInto(move, this.options.carried);
    mkdirSync(cwd, { recursive: true });
    const { env } = this.options;
    return {
      root,
      cwd,
      move,
      // A set-up command may yet make what the variables name.
      get env(): Environment {
        return relocateEnvironment(env, move, cwd);
      },
      relocate: (line) => relocateText(line, move),
    };
  }

  #snapshot(name: string, message: string): Promise<string> {
    const { home, root, index, leftOutFile } = this.#pathsOf(name);
    const leftOut = JSON.parse(readFileSync(leftOutFile, 'utf8')) as string[];
    const git = this.git.with({ GIT_WORK_TREE: root }, root);
    return commitFolder({ git, index, scratch: home, leftOut }, this.base.commit, message);
  }

  #moveTo(name: string): Move {
    return {
      from: checkoutNames(this.base.root, this.options.env),
      to: this.#pathsOf(name).root,
      leftOut: this.base.leftOut,
    };
  }

  /** The worktree has the checkout's name, which some tools take for the project's. */
  #pathsOf(name: string): Record<'home' | 'root' | 'index' | 'leftOutFile', string> {
    const home = join(this.options.folder, 'worktrees', name);
    const root = join(home, basename(this.base.root) || 'project');
    return { home, root, index: `${root}.index`, leftOutFile: `${root}.left-out.json` };
  }
}

export function worktreeNames(folder: string): string[] {
  const parent = join(folder, 'worktrees');
  return existsSync(parent) ? readdirSync(parent) : [];
}
