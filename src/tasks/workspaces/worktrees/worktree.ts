import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Environment } from '../../../../protocol/bridge.js';
import { writeAtomically } from '../../../system/write-atomically.js';
import type { ToolCall } from '../../verifiers/checks.js';
import { changedAfter, laterOnDisk, namePaths, pathText, rawPath, statsAt } from '../files/disk.js';
import { fitEdits, writeSteps } from '../files/edits.js';
import { pathsOfKind, SUBMODULE } from '../files/entries.js';
import { turnOfFirstRelease } from '../first-release.js';
import { Git, RAW } from '../git.js';
import { tracing } from '../git-commands.js';
import { checkoutNames, relocateEnvironment, relocateText } from '../relocate.js';
import { keepAside } from '../set-aside.js';
import type { Place, SiteOptions } from '../site.js';
import type { Snapshots } from '../snapshots.js';
import { isDependency } from '../survey.js';
import { type Bench, type Turn, TurnReader } from '../turn.js';
import type { Wanted } from './carry.js';
import { Mirror } from './mirror.js';
import { copyIndex, type Likeness, writeRepository } from './own-repository.js';

/** What every worktree of a task starts as. */
export interface Pattern {
  wanted: ReadonlyMap<string, Wanted>;
  repository: Likeness;
  submodules: readonly [path: string, repository: Likeness][];
}

export interface SavedTurn extends Turn {
  /** Raw paths: what was carried, and what the set-up made. */
  carried: string[];
  madeBySetUp: string[];
  /** By the disk's clock. */
  beganAt: number;
}

/** A copy of the user's files with a git folder of its own. */
export class Worktree {
  /** It has the checkout's name, which some tools take for the project's. */
  readonly root: string;
  readonly place: Place;
  readonly mirror: Mirror;
  readonly #reader: TurnReader;
  readonly #turnFile: string;
  readonly #trace: string;

  constructor(
    readonly folder: string,
    private readonly snapshots: Snapshots,
    private readonly options: SiteOptions,
  ) {
    const { base, env } = options;
    const root = join(folder, basename(base.root) || 'project');
    const [move, cwd] = [
      { from: checkoutNames(base.root, env), to: root, leftOut: base.leftOut },
      resolve(root, base.prefix),
    ];
    this.root = root;
    this.mirror = new Mirror(move);
    this.#reader = new TurnReader(snapshots, options);
    this.#turnFile = `${root}.turn.json`;
    this.#trace = `${root}.trace`;
    this.place = {
      root,
      cwd,
      move,
      // A set-up command may yet make what the variables name.
      get env(): Environment {
        // Without its own `.git`, git must not find a repository further up.
        return { ...relocateEnvironment(env, move, cwd), GIT_CEILING_DIRECTORIES: dirname(folder) };
      },
      relocate: (line) => relocateText(line, move),
    };
  }

  /** Whatever it held, it now has the base as HEAD, and the changes of `commit` uncommitted. */
  async reset({ wanted, repository, submodules }: Pattern, commit: string): Promise<void> {
    const { root, snapshots, mirror } = this;
    const { base, env } = this.options;
    this.forgetTurn();
    await mirror.fill(wanted, snapshots.git, base.commit);
    writeRepository(root, repository);
    copyIndex(mirror.index, join(root, '.git/index'));
    for (const [path, likeness] of submodules) {
      writeRepository(join(root, path), likeness);
      await new Git(join(root, path), env).attempt(['read-tree', 'HEAD']);
    }
    writeSteps(root, fitEdits(root, await snapshots.editsBetween(base.commit, commit)).steps);
    mkdirSync(this.place.cwd, { recursive: true });
  }

  /** From here on, what changes is an agent's work. Gives the place for that agent. */
  async beginTurn(start: string, carried: readonly string[], wasSetUp: boolean): Promise<Place> {
    const turn = { start, before: start, carried: carried.map(rawPath), madeBySetUp: [] as string[], beganAt: 0 };
    if (wasSetUp) {
      const git = this.snapshots.git.with({ GIT_WORK_TREE: this.root, GIT_INDEX_FILE: this.mirror.index }, this.root);
      const [others, known] = [
        await git.fields(['ls-files', '-z', '--others', '--directory'], RAW),
        await this.snapshots.filesOf(start),
      ];
      turn.madeBySetUp = others.map((path) => path.replace(/\/$/, '')).filter((path) => !known.has(path));
      turn.before = await this.snapshots.commit(
        start,
        (await this.#reader.look(this.#bench(turn), start)).files,
        'Set up',
      );
    }
    await this.#save(turn);
    return { ...this.place, env: { ...this.place.env, ...tracing(this.#trace) } };
  }

  /** Commits the agents' work so far, unless no turn has begun. */
  async endTurn(message: string, calls: readonly ToolCall[]): Promise<string | undefined> {
    const turn = existsSync(this.#turnFile)
      ? (JSON.parse(readFileSync(this.#turnFile, 'utf8')) as SavedTurn)
      : turnOfFirstRelease(this.root, this.options.base);
    if (turn === undefined || !statsAt(this.root, '')?.isDirectory()) return undefined;
    const { start, before, nested, ignored } = await this.#reader.end(this.#bench(turn), turn, message, calls);
    await this.#nameWhatIsLeftOut(turn, nested, ignored);
    await this.#save({ ...turn, start, before });
    return start;
  }

  /** So that a folder which is being cleared is never taken for an attempt's work. */
  forgetTurn(): void {
    rmSync(this.#turnFile, { force: true });
  }

  #bench({ carried, madeBySetUp }: SavedTurn): Bench {
    const { root, mirror } = this;
    return { root, index: mirror.index, seen: mirror.seen, trace: this.#trace, leftOut: [...carried, ...madeBySetUp] };
  }

  async #save(turn: SavedTurn): Promise<void> {
    writeAtomically(this.#turnFile, JSON.stringify({ ...turn, beganAt: await laterOnDisk(this.folder) }));
    writeFileSync(this.#trace, '');
  }

  async #nameWhatIsLeftOut({ carried, beganAt }: SavedTurn, nested: string[], ignored: string[]): Promise<void> {
    const { root, options } = this;
    const submodules = pathsOfKind(await this.snapshots.filesOf(options.base.commit), SUBMODULE);
    const others = [...carried.filter((path) => !submodules.includes(path)), ...ignored].filter(
      (path) => !isDependency(root, pathText(path)),
    );
    const changes = new Map<string, string[]>();
    for (const path of [...nested, ...submodules, ...others])
      changes.set(path, await changedAfter(root, path, beganAt));
    const isChanged = (path: string): boolean => changes.get(path)?.length !== 0 || !statsAt(root, path);

    const repositories = [...nested, ...submodules].filter(isChanged);
    if (repositories.length > 0) {
      const edited = submodules
        .flatMap((path) => changes.get(path) ?? [])
        .filter((path) => !statsAt(root, path)?.isDirectory());
      const place = await keepAside(options.folder, root, [...nested.filter(isChanged), ...edited]);
      options.warn(
        `a result cannot hold a submodule or a nested repository; the agent's work in ${namePaths(repositories)} is kept in ${place}`,
      );
    }
    const unseen = others.filter(isChanged);
    if (unseen.length > 0) options.say(`ignored by git, and so no part of the result: ${namePaths(unseen)}`);
  }
}
