import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { messageOf, SetupError } from '../../../system/setup-error.js';
import { dropUndo, saveUndo } from '../../saved/undo-record.js';
import type { ToolCall } from '../../verifiers/checks.js';
import { gitAt } from '../base.js';
import { keepOnBranch } from '../branch.js';
import { isDenied, namePaths, pathText, removePath, statsAt } from '../files/disk.js';
import { fitEdits, writeSteps } from '../files/edits.js';
import { folderEntry, isBlob, pathsOfKind, SUBMODULE } from '../files/entries.js';
import { dropPins, unregisterWorktree } from '../first-release.js';
import type { Git } from '../git.js';
import { dissociate } from '../sealed.js';
import type { Application, Base, Kept, Place, Site, SiteOptions, Workspace } from '../site.js';
import { NO_CONVERSION, Snapshots } from '../snapshots.js';
import { addCarried, type Wanted } from './carry.js';
import { likenessesOfSubmodules, likenessOf } from './own-repository.js';
import { Spares } from './spares.js';
import { type Pattern, Worktree } from './worktree.js';

const CHECK = 'check';
const UNDELETABLE = 'undeletable';

export interface WorktreeOptions extends SiteOptions {
  carried: readonly string[];
  /** The most disk that spare worktrees may use. */
  spareBytes: number;
  /** Makes a new workspace able to run the tests. Gives the reason if it cannot. */
  setUp?(place: Place): Promise<string | undefined>;
}

/** A worktree for each line of attempts, and one for the checks that no agent ever touches. */
export class WorktreeSite implements Site {
  readonly git: Git;
  readonly base: Base;
  readonly #snapshots: Snapshots;
  readonly #spares: Spares;
  readonly #taken = new Map<string, Worktree>();
  readonly #open = new Map<string, Workspace>();
  readonly #checks = pLimit(1);
  #pattern?: Promise<Pattern>;

  constructor(private readonly options: WorktreeOptions) {
    this.base = options.base;
    this.#snapshots = new Snapshots(options.base, options.env);
    this.#spares = new Spares(options.home, options.base.root);
    this.git = this.#snapshots.git;
  }

  async open(name: string, commit: string): Promise<Workspace> {
    const known = this.#open.get(name);
    if (known) return known;
    const { carried, setUp } = this.options;
    const worktree = await this.#take(name, commit);
    if (this.base.sealed) await dissociate(worktree.root, this.options.env);
    const failure = await setUp?.(worktree.place);
    // If an attempt has broken the set-up, that is for its repair to mend.
    if (failure !== undefined && commit === this.base.commit) throw new SetupError(`--setup: ${failure}`);
    const workspace: Workspace = {
      ...(await worktree.beginTurn(commit, carried, setUp !== undefined)),
      snapshot: async (message, calls = []) => (await worktree.endTurn(message, calls)) ?? commit,
    };
    this.#open.set(name, workspace);
    return workspace;
  }

  salvage(name: string, message: string, calls: readonly ToolCall[] = []): Promise<string | undefined> {
    return this.#worktree(name).endTurn(message, calls);
  }

  async discard(name: string): Promise<void> {
    const worktree = this.#taken.get(name) ?? this.#worktree(name);
    const { spareBytes } = this.options;
    this.#open.delete(name);
    const isKnown = this.#taken.delete(name);
    worktree.forgetTurn();
    await unregisterWorktree(worktree.root, this.options);
    try {
      if (isKnown && spareBytes > 0)
        await this.#spares.putBack(worktree.folder, await worktree.mirror.putAway(), spareBytes);
      else await removePath(worktree.folder);
    } catch (error) {
      await this.#abandon(worktree, error);
    }
  }

  inspect<Result>(commit: string, work: (place: Place) => Promise<Result>): Promise<Result> {
    return this.#checks(async () => work((await this.#take(CHECK, commit)).place));
  }

  async aside<Result>(commit: string, work: (workspace: Workspace) => Promise<Result>): Promise<Result> {
    const name = `aside-${randomUUID()}`;
    return work(await this.open(name, commit)).finally(() => this.discard(name));
  }

  overlay(onto: string, from: string, paths: readonly string[]): Promise<string> {
    return this.#snapshots.overlay(onto, from, paths);
  }

  keep(commit: string, name?: string): Promise<Kept> {
    return keepOnBranch(this.#snapshots, this.options, commit, name);
  }

  async apply(commit: string): Promise<Application> {
    const { root, takenAt = Number.POSITIVE_INFINITY } = this.base;
    const edits = await this.#snapshots.editsBetween(this.base.commit, commit);
    const merged = [...(await this.#snapshots.filesOf(this.base.commit))].some(
      ([path, entry]) => isBlob(entry) && (statsAt(root, path)?.ctimeMs ?? Number.POSITIVE_INFINITY) > takenAt,
    );
    const { steps, conflicts } = fitEdits(root, edits);
    if (conflicts.length > 0)
      return {
        applied: false,
        reason: `it conflicts with edits made meanwhile: it would overwrite ${namePaths(conflicts)}`,
      };
    saveUndo(this.options.home, this.options.task, { root, edits });
    try {
      writeSteps(root, steps);
    } catch (error) {
      dropUndo(this.options.home, this.options.task);
      return { applied: false, reason: `a file cannot be written: ${messageOf(error)}` };
    }
    return { applied: true, merged };
  }

  async close(isOver: boolean): Promise<void> {
    for (const name of worktreeNames(this.options.folder)) await this.discard(name);
    if (isOver) await dropPins(this.options);
  }

  /** The worktree of this name, with the files of a commit. It is a spare one if there is any. */
  async #take(name: string, commit: string): Promise<Worktree> {
    this.#pattern ??= this.#makePattern();
    const worktree = this.#taken.get(name) ?? this.#worktree(name);
    await unregisterWorktree(worktree.root, this.options);
    if (!existsSync(worktree.folder)) this.#spares.takeTo(worktree.folder);
    this.#taken.set(name, worktree);
    const pattern = await this.#pattern;
    await worktree.reset(pattern, commit).catch(async (error) => {
      await this.#abandon(worktree, error);
      mkdirSync(worktree.folder, { mode: 0o700 });
      await worktree.reset(pattern, commit);
    });
    return worktree;
  }

  /** A check in a container may leave files of another user. They cannot be removed, but the folder around them can be moved. */
  async #abandon({ folder }: Worktree, error: unknown): Promise<void> {
    if (!isDenied(error) || !existsSync(folder)) throw error;
    const bin = join(this.options.home, UNDELETABLE);
    const place = join(bin, randomUUID());
    mkdirSync(bin, { recursive: true, mode: 0o700 });
    renameSync(folder, place);
    await removePath(place).catch(() =>
      this.options.warn(`a command left files that you may not remove; delete ${bin} as an administrator`),
    );
  }

  #worktree(name: string): Worktree {
    return new Worktree(join(this.options.folder, 'worktrees', name), this.#snapshots, this.options);
  }

  async #makePattern(): Promise<Pattern> {
    const { base, env, home, carried } = this.options;
    const files = await this.#snapshots.filesOf(base.commit);
    const submodules = pathsOfKind(files, SUBMODULE);
    const wanted = new Map<string, Wanted>(files);
    for (const path of submodules) wanted.set(path, folderEntry());
    await addCarried(wanted, base.root, carried, home, base.sealed && new RegExp(base.sealed.withheld));
    const likeness = await likenessOf(gitAt(base, env), [join(base.snapshots, 'objects')]);
    return {
      wanted,
      repository: { ...likeness, HEAD: `${base.commit}\n`, 'info/attributes': NO_CONVERSION },
      submodules: base.sealed ? [] : await likenessesOfSubmodules(base.root, submodules.map(pathText), env),
    };
  }
}

export function worktreeNames(folder: string): string[] {
  const parent = join(folder, 'worktrees');
  return existsSync(parent) ? readdirSync(parent) : [];
}
