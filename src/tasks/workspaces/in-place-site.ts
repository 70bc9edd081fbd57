import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { SetupError } from '../../system/setup-error.js';
import { shortId } from '../../system/text/summary-text.js';
import { moveFiles } from './apply.js';
import { usersFolder } from './base.js';
import { exactPatch } from './changes.js';
import type { Git } from './git.js';
import type { Application, Base, Place, Site, Workspace } from './site.js';
import { commitFolder, type Folder, overlayCommit, treeOf, withSnapshot } from './snapshot.js';
import type { SiteOptions } from './worktree-site.js';

/** Works in the user's own folder, and takes back what is not verified. Whatever it takes back is saved as a patch. */
export class InPlaceSite implements Site {
  readonly git: Git;
  readonly base: Base;
  readonly #folder: Folder;
  readonly #place: Place;
  #current?: string;
  #mayRestore = false;

  constructor(private readonly options: SiteOptions) {
    const { base, env, folder } = options;
    this.base = base;
    this.#folder = usersFolder(base, env, folder);
    this.git = this.#folder.git;
    this.#place = { root: base.root, cwd: resolve(base.root, base.prefix), env, relocate: (line) => line };
  }

  async open(name: string, commit: string): Promise<Workspace> {
    if (name !== this.#current) await this.#restore(commit);
    this.#current = name;
    return { ...this.#place, root: this.base.root, snapshot: (message) => this.salvage(name, message) };
  }

  async salvage(_name: string, message: string): Promise<string> {
    // A file of the base stays tracked, even if an attempt has it ignored.
    await this.git.run(['read-tree', this.base.commit]);
    return commitFolder(this.#folder, this.base.commit, message);
  }

  async discard(): Promise<void> {
    this.#current = undefined;
  }

  async inspect<Result>(commit: string, work: (place: Place) => Promise<Result>): Promise<Result> {
    await this.#restore(commit);
    return work(this.#place);
  }

  async aside<Result>(commit: string, work: (workspace: Workspace) => Promise<Result>): Promise<Result> {
    const name = `aside-${randomUUID()}`;
    return work(await this.open(name, commit)).finally(() => this.discard());
  }

  overlay(onto: string, from: string, paths: readonly string[]): Promise<string> {
    return overlayCommit(this.git, this.options.folder, onto, from, paths);
  }

  async pin(): Promise<void> {
    // Nothing collects garbage in a private repository.
  }

  async keep(commit: string): Promise<{ patch: string }> {
    const tree = await treeOf(this.git, commit);
    const patch = join(this.options.folder, `${shortId(tree)}.patch`);
    writeFileSync(patch, await exactPatch(this.git, this.base.commit, tree), { mode: 0o600 });
    return { patch };
  }

  async apply(commit: string): Promise<Application> {
    await this.#restore(commit);
    this.#mayRestore = false;
    return { applied: true, merged: false };
  }

  async close(): Promise<void> {
    if (this.#mayRestore) await this.#restore(this.base.commit);
  }

  /** A resumed task must not take back what the user has done since. */
  async refuseUnlessAt(commits: readonly string[]): Promise<void> {
    const now = await treeOf(this.git, await this.salvage('', 'As found'));
    for (const commit of [this.base.commit, ...commits]) if (now === (await treeOf(this.git, commit))) return;
    throw new SetupError(
      `${this.base.root} has changed since this task worked in it, so it cannot go on; start a new one`,
    );
  }

  async #restore(commit: string): Promise<void> {
    this.#mayRestore = true;
    await this.git.run(['read-tree', this.base.commit]);
    await withSnapshot(this.#folder, async (tree, git) => {
      if (tree === (await treeOf(git, commit))) return;
      if (tree !== (await treeOf(git, this.base.commit))) await this.keep(tree);
      const problem = await moveFiles(git, tree, commit);
      if (problem !== undefined) throw new SetupError(`cannot restore the files in ${this.base.root}: ${problem}`);
    });
  }
}
