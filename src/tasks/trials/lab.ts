import { existsSync, writeFileSync } from 'node:fs';
import { delimiter, join, posix } from 'node:path';
import pLimit from 'p-limit';
import { testsIn, withTestsOf } from '../proof/rust-tests.js';
import { testFileMatcher } from '../proof/test-files.js';
import type { Checks } from '../verifiers/checks.js';
import { fileAt } from '../workspaces/changes.js';
import { removePath } from '../workspaces/files/disk.js';
import { Git, quotePath } from '../workspaces/git.js';
import { refuseOutsideImports } from '../workspaces/outside-imports.js';
import { type Source, sealedBase } from '../workspaces/sealed.js';
import type { Place, Site } from '../workspaces/site.js';
import { type WorktreeOptions, WorktreeSite } from '../workspaces/worktrees/worktree-site.js';
import { runSuite, type SuiteRun } from './suite.js';

export interface LabOptions {
  source: Source;
  checks: Checks;
  home: string;
  /** A folder of the lab's own. */
  folder: string;
  spareBytes: number;
  signal: AbortSignal;
}

/** The code of one commit under the tests of another. */
export interface Specimen {
  code: string;
  tests: string;
  /** The paths in which the two differ, if they are known. */
  differences?: readonly string[];
  /** For `{files}` in a command. */
  files: readonly string[];
  /** The objects folder that holds `code`, if that is not the user's. */
  objects?: string;
}

interface Room {
  site: Site;
  place: Place;
  git: Git;
  usersObjects: string;
}

/** A site that belongs to no task, and so has nothing to tell the user. */
export function sealedSite(
  options: Pick<WorktreeOptions, 'base' | 'home' | 'folder' | 'env'> & Partial<WorktreeOptions>,
): Site {
  const silent = (): void => undefined;
  return new WorktreeSite({ task: '', carried: [], spareBytes: 0, warn: silent, say: silent, ...options });
}

/**
 * The workspace in which a trial runs tests, and which no agent works in. Its dependencies are copied once and then left
 * alone, so going from one commit to another costs no more than a checkout.
 */
export class Lab {
  readonly isTestFile: (path: string) => boolean;
  readonly #oneAtATime = pLimit(1);
  #room?: Promise<Room>;

  constructor(private readonly options: LabOptions) {
    this.isTestFile = testFileMatcher([], options.checks.commands, options.source.prefix);
  }

  /** Lays a specimen out, and gives `work` the function that runs the check on it. The set-up runs with the first. */
  examine<Result>(specimen: Specimen, work: (run: () => Promise<SuiteRun>) => Promise<Result>): Promise<Result> {
    return this.#oneAtATime(async () => {
      const { checks, signal, source } = this.options;
      this.#room ??= this.#open(specimen.tests);
      const room = await this.#room;
      const { place } = room;
      await this.#layOut(room, specimen);
      const paths = specimen.files
        .filter((path) => existsSync(join(place.root, path)))
        .map((path) => posix.relative(`/${source.prefix}`, `/${path}`));
      let { setup } = checks;
      return work(async () => {
        const run = await runSuite(place, { ...checks, setup }, paths, signal);
        signal.throwIfAborted();
        setup = undefined;
        return run;
      });
    });
  }

  run(specimen: Specimen): Promise<SuiteRun> {
    return this.examine(specimen, (run) => run());
  }

  /** Leaves no fix and no hidden test on the disk for an agent to come upon. */
  clear(): Promise<void> {
    return this.#oneAtATime(async () => {
      const room = await this.#room;
      if (room) await this.#checkOut(room.git, room.site.base.commit);
    });
  }

  async close(): Promise<void> {
    // A failure to open has been thrown at whoever needed the room.
    const [opened] = await Promise.allSettled([this.#room]);
    if (opened.status === 'fulfilled') await opened.value?.site.close(false);
    await removePath(this.options.folder);
  }

  async #open(commit: string): Promise<Room> {
    const { source, checks, home, folder, spareBytes } = this.options;
    const { env, carried } = source;
    const base = await sealedBase(source, folder);
    const site = sealedSite({ base, home, folder, env, carried, spareBytes });
    const place = await site.inspect(base.commit, async (opened) => ({ ...opened }));
    const users = new Git(source.root, env);
    for (const line of checks.setup === undefined ? checks.commands : [])
      await refuseOutsideImports({ git: users, base: { ...base, commit } }, place, line);
    const objects = await users.line(['rev-parse', '--path-format=absolute', '--git-path', 'objects']);
    // The loan is in a variable, so nothing on the disk leads from here to the user's history.
    const usersObjects = quotePath(objects);
    const git = new Git(place.root, env, {
      GIT_ALTERNATE_OBJECT_DIRECTORIES: usersObjects,
      GIT_LITERAL_PATHSPECS: '1',
    });
    return { site, place, git, usersObjects };
  }

  async #layOut(
    { place, usersObjects, ...room }: Room,
    { code, tests, objects, differences }: Specimen,
  ): Promise<void> {
    const loans = [usersObjects, ...(objects ? [quotePath(objects)] : [])].join(delimiter);
    const git = room.git.with({ GIT_ALTERNATE_OBJECT_DIRECTORIES: loans });
    await this.#checkOut(git, code);
    if (code === tests) return;
    const paths = differences ?? (await git.fields(['diff-tree', '-r', '-z', '--name-only', code, tests]));
    const input = paths.filter(this.isTestFile).join('\0');
    const restore = ['restore', `--source=${tests}`, '--staged', '--worktree'];
    if (input !== '') await git.run([...restore, '--pathspec-from-file=-', '--pathspec-file-nul'], { input });
    for (const path of paths.filter((each) => each.endsWith('.rs') && !this.isTestFile(each))) {
      const [own, other] = [await fileAt(git, code, path), await fileAt(git, tests, path)];
      if (own === undefined || other === undefined || testsIn(own) === testsIn(other)) continue;
      await removePath(join(place.root, path));
      writeFileSync(join(place.root, path), withTestsOf(own, other));
    }
  }

  /** Build output goes too: it would be that of another commit. */
  async #checkOut(git: Git, commit: string): Promise<void> {
    const kept = this.options.source.carried.map((path) => `--exclude=/${path.replace(/[[\]*?\\]/g, '\\$&')}`);
    await git.run(['read-tree', '--reset', '-u', commit]);
    await git.run(['clean', '-ffdxq', ...kept]);
  }
}
