import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ToolCall } from '../verifiers/checks.js';
import { namePaths } from './files/disk.js';
import { fitEdits, mergeContent, writeSteps } from './files/edits.js';
import {
  ancestry,
  differences,
  emptyFolders,
  type Files,
  FOLDER,
  isSame,
  keptMode,
  kindOf,
  pathsOfKind,
  SUBMODULE,
  setEntry,
} from './files/entries.js';
import type { Sightings } from './files/sightings.js';
import { RAW } from './git.js';
import { mayHaveTakenBack } from './git-commands.js';
import { recordFolder } from './record.js';
import { rescueWork } from './rescue.js';
import { keepAside } from './set-aside.js';
import type { SiteOptions } from './site.js';
import type { Snapshots } from './snapshots.js';
import { listOutsiders } from './survey.js';

/** Where an agent's turn began. It is saved, so that another process can end a turn that a kill cut off. */
export interface Turn {
  /** The commit that the agent works on. */
  start: string;
  /** The files as it found them. A set-up, a check or the user may have changed some, and that is not its work. */
  before: string;
}

/** The folder in which turns are taken. */
export interface Bench {
  root: string;
  /** An index of the base, which says what is tracked. No agent touches it. */
  index: string;
  /** Where the agent's git notes its commands. */
  trace: string;
  /** Raw paths that are no part of the work, whatever is ignored by now. */
  leftOut: readonly string[];
  seen?: Sightings;
}

export interface Look {
  files: Files;
  /** What is new and cannot be part of a result. */
  nested: string[];
  ignored: string[];
  unreadable: string[];
}

/** Reads the agent's work off a folder. */
export class TurnReader {
  constructor(
    private readonly snapshots: Snapshots,
    private readonly options: SiteOptions,
  ) {}

  /** The files in the folder now. `known` is how they were, or should be. */
  async look({ root, index, leftOut, seen }: Bench, known: string): Promise<Look> {
    const { snapshots } = this;
    const [base, before] = [await snapshots.filesOf(this.options.base.commit), await snapshots.filesOf(known)];
    const submodules = pathsOfKind(base, SUBMODULE);
    const outsiders = await listOutsiders(snapshots.git.with({ GIT_WORK_TREE: root, GIT_INDEX_FILE: index }, root));
    const expected = new Set([...leftOut, ...submodules]);
    const ignored = outsiders.ignored.filter(
      (path) => !before.has(path) && !ancestry(path).some((part) => expected.has(part)),
    );
    const skipped = new Set([...expected, ...ignored]);
    const { files, nested, unreadable } = await recordFolder(snapshots, {
      root,
      leftOut: skipped,
      stored: before,
      seen,
    });
    for (const [path, entry] of files) entry.mode = keptMode(before.get(path)?.mode, entry.mode);
    // `git clean` and `git stash` take empty folders away, and no commit could bring them back.
    for (const path of [...submodules, ...emptyFolders(base)]) {
      const isFree = ancestry(path).every((part) => (kindOf(files.get(part)) ?? FOLDER) === FOLDER);
      if (isFree && !files.has(path)) setEntry(files, path, base.get(path));
    }
    return { files, nested, ignored, unreadable };
  }

  /** Commits what the agent changed on top of the base. Gives the turn that follows, which starts at that commit. */
  async end(
    bench: Bench,
    turn: Turn,
    message: string,
    calls: readonly ToolCall[],
  ): Promise<Turn & Pick<Look, 'nested' | 'ignored'>> {
    const { snapshots } = this;
    const { base } = this.options;
    const { files, nested, ignored, unreadable } = await this.look(bench, turn.before);
    if (unreadable.length > 0)
      this.options.warn(`you may not read ${namePaths(unreadable.sort())}, so aac cannot see what has changed there`);
    const before = await snapshots.filesOf(turn.before);
    const after = mayHaveTakenBack(
      bench.trace,
      calls.filter(({ kind }) => kind === 'shell').map(({ input }) => input),
      !base.inPlace,
    )
      ? await this.#rescue(bench, before, files)
      : files;
    const result = await this.#transplant(before, after, await snapshots.filesOf(turn.start));
    const start = await snapshots.commit(base.commit, result, message);
    return { start, before: await snapshots.commit(start, after, 'As found'), nested, ignored };
  }

  /** Also mends the folder, for the repair that may follow. */
  async #rescue({ root }: Bench, before: Files, found: Files): Promise<Files> {
    const { snapshots, options } = this;
    const after = new Map(found);
    for (const path of await this.#hiddenBySparseness(root))
      if (!after.has(path)) setEntry(after, path, before.get(path));
    const [head, base] = [await snapshots.filesOf(options.base.head), await snapshots.filesOf(options.base.commit)];
    const { files, restored, displaced } = await rescueWork(snapshots, { head, base, before, after });
    if (restored.length > 0)
      options.warn(
        `the agent's git commands took your uncommitted work out of ${namePaths(restored)}; aac put it back`,
      );
    if (displaced.length > 0) {
      const place = await keepAside(options.folder, root, displaced);
      options.warn(`the agent's edits of ${namePaths(displaced)} do not fit with that work; they are kept in ${place}`);
    }
    writeSteps(root, fitEdits(root, await snapshots.edits(found, files)).steps);
    return files;
  }

  /** A file that the agent's `git sparse-checkout` put out of sight is not deleted. */
  async #hiddenBySparseness(root: string): Promise<string[]> {
    if (this.options.base.inPlace || !existsSync(join(root, '.git/info/sparse-checkout'))) return [];
    const git = this.snapshots.git.with({ GIT_DIR: join(root, '.git'), GIT_WORK_TREE: root }, root);
    const { stdout } = await git.attempt(['ls-files', '-z', '-t'], RAW);
    return stdout.split('\0').flatMap((row) => (row.startsWith('S ') ? row.slice(2) : []));
  }

  /** The changes from `before` to `after`, made to other files. Where they do not fit, the whole file is taken. */
  async #transplant(before: Files, after: Files, onto: Files): Promise<Files> {
    if (before === onto) return after;
    const changes = differences(before, after);
    const shared = changes.filter(({ path, from }) => !isSame(from, onto.get(path)));
    const contentOf = await this.snapshots.read(shared.flatMap(({ path, from, to }) => [from, to, onto.get(path)]));
    const files = new Map(onto);
    for (const { path, to } of changes) setEntry(files, path, to);
    for (const { path, from, to } of shared) {
      const merged = mergeContent(contentOf(from), contentOf(onto.get(path)), contentOf(to));
      if (typeof merged === 'object') files.set(path, await this.snapshots.store(merged));
    }
    return files;
  }
}
