import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Environment } from '../../../protocol/bridge.js';
import { SetupError } from '../../system/setup-error.js';
import { writeAtomically } from '../../system/write-atomically.js';
import { rawPath } from './files/disk.js';
import type { Content, Edit } from './files/edits.js';
import {
  type Difference,
  differences,
  type Entry,
  emptyFolders,
  type Files,
  FOLDER,
  folderEntry,
  gitMode,
  isBlob,
  isSameToGit,
  keptMode,
  kindOf,
  SUBMODULE,
  setEntry,
  usualMode,
} from './files/entries.js';
import { Git, quotePath, RAW } from './git.js';
import type { Base } from './site.js';

/** As `info/attributes`, this outranks a project's own: git then converts nothing on the way in or out. */
export const NO_CONVERSION = '* -text -filter -ident -working-tree-encoding\n';
const SCRATCH_REF = 'refs/aac/scratch';

/** The modes that a commit cannot hold, and the empty folders. */
type Extras = [path: string, mode: number][];

/**
 * A task's private repository, whose commits hold files byte for byte. It reads the user's objects, so that what they
 * have committed is not stored again, and it never writes there.
 */
export class Snapshots {
  readonly git: Git;
  /** Without the user's objects. Git skips writing what it finds there, and their `git gc` may yet remove it. */
  readonly ownGit: Git;
  readonly #files = new Map<string, Promise<Files>>();

  constructor(
    private readonly base: Pick<Base, 'root' | 'snapshots' | 'objects'> & Partial<Pick<Base, 'commit'>>,
    env: Environment,
  ) {
    this.ownGit = new Git(base.root, env, { GIT_DIR: base.snapshots, GIT_WORK_TREE: base.root });
    this.git = this.ownGit.with({ GIT_ALTERNATE_OBJECT_DIRECTORIES: base.objects && quotePath(base.objects) });
  }

  /** Makes the repository, with rules for what is ignored beside those of the `.gitignore` files. */
  static async create(folder: string, env: Environment, format: string, ignored: string): Promise<void> {
    const variables = { GIT_DEFAULT_HASH: format };
    await new Git(dirname(folder), env, variables).run(['init', '--quiet', '--bare', '--template=', folder]);
    mkdirSync(join(folder, 'info'), { recursive: true });
    writeFileSync(join(folder, 'info/exclude'), ignored);
    writeFileSync(join(folder, 'info/attributes'), NO_CONVERSION);
  }

  /** Each folder comes before what it holds. No commit has no files. */
  filesOf(commit: string | undefined): Promise<Files> {
    if (commit === undefined) return Promise.resolve(new Map());
    const files = this.#files.get(commit) ?? this.#list(commit);
    this.#files.set(commit, files);
    return files;
  }

  /** A commit of these files, or `parent` itself when nothing differs. */
  async commit(parent: string | undefined, files: Files, message: string): Promise<string> {
    const changes = differences(await this.filesOf(parent), files);
    if (parent !== undefined && changes.length === 0) return parent;
    return this.describe(await this.writeCommit(parent, changes, message), files);
  }

  /** Notes what a commit cannot say of its files. */
  describe(commit: string, files: Files): string {
    const extras: Extras = emptyFolders(files).map((path) => [path, usualMode(FOLDER)]);
    for (const [path, { mode }] of files) if (mode !== usualMode(mode)) extras.push([path, mode]);
    writeAtomically(this.#extrasFile(commit), JSON.stringify(extras));
    this.#files.set(commit, Promise.resolve(files));
    return commit;
  }

  /** Only what git itself knows of the changes. The work grows with their number, not with the repository. */
  async writeCommit(parent: string | undefined, changes: readonly Difference[], message: string): Promise<string> {
    const seen = changes.filter(({ from, to }) => !isSameToGit(from, to));
    const text = rawPath(`${message.replaceAll('\0', '')}\n`);
    const script = [
      `commit ${SCRATCH_REF}\nmark :1\ncommitter aac <aac@localhost> now\ndata ${text.length}\n${text}`,
      ...(parent === undefined ? [] : [`from ${parent}`]),
      ...seen.flatMap(({ path, to }) => (to?.id ? [] : `D ${quotePath(path)}`)),
      ...seen.flatMap(({ path, to }) =>
        to?.id ? `M ${gitMode(to.mode).toString(8)} ${to.id} ${quotePath(path)}` : [],
      ),
      `\nget-mark :1\nreset ${SCRATCH_REF}\n`,
    ];
    return this.git.line(['fast-import', '--quiet', '--date-format=now'], { ...RAW, input: script.join('\n') });
  }

  /** A commit with the files of `onto`, but these paths as `from` has them. */
  async overlay(onto: string, from: string, paths: readonly string[]): Promise<string> {
    const [files, source] = [new Map(await this.filesOf(onto)), await this.filesOf(from)];
    for (const path of paths.map(rawPath)) setEntry(files, path, source.get(path));
    return this.commit(onto, files, 'Overlay');
  }

  async store({ mode, bytes }: Content): Promise<Entry> {
    if (kindOf({ mode }) === FOLDER) return folderEntry(mode);
    return { mode, id: await this.ownGit.line(['hash-object', '-w', '--no-filters', '--stdin'], { input: bytes }) };
  }

  /** Whether the user's repository has these very bytes. */
  async isFromHistory({ id }: Entry): Promise<boolean> {
    const { objects } = this.base;
    return (
      objects !== undefined &&
      (await this.ownGit.with({ GIT_OBJECT_DIRECTORY: objects }).attempt(['cat-file', '-e', id])).exitCode === 0
    );
  }

  /** Fetches these entries' bytes in one go. Gives the function that looks them up. */
  async read(entries: readonly (Entry | undefined)[]): Promise<(entry: Entry | undefined) => Content | undefined> {
    const ids = [...new Set(entries.filter(isBlob).map(({ id }) => id))];
    const blobs = new Map<string, Buffer>();
    let rest = ids.length > 0 ? await this.git.bytes(['cat-file', '--batch'], { input: ids.join('\n') }) : Buffer.of();
    for (const id of ids) {
      const start = rest.indexOf('\n') + 1;
      const size = Number(rest.toString('latin1', 0, start).split(' ')[2]);
      if (Number.isNaN(size)) throw new SetupError(`the object ${id} is gone from the repository ${this.base.root}`);
      blobs.set(id, rest.subarray(start, start + size));
      rest = rest.subarray(start + size + 1);
    }
    return (entry) => entry && { mode: entry.mode, bytes: blobs.get(entry.id) ?? Buffer.of() };
  }

  /** What turns one set of files into another. A submodule is never part of it. */
  async edits(before: Files, after: Files): Promise<Edit[]> {
    const changes = differences(before, after).filter(({ from, to }) => ![from, to].map(kindOf).includes(SUBMODULE));
    const contentOf = await this.read(changes.flatMap(({ from, to }) => [from, to]));
    return changes.map(({ path, from, to }) => ({ path, from: contentOf(from), to: contentOf(to) }));
  }

  async editsBetween(from: string, to: string): Promise<Edit[]> {
    return from === to ? [] : this.edits(await this.filesOf(from), await this.filesOf(to));
  }

  async #list(commit: string): Promise<Files> {
    const files = new Map<string, Entry>();
    for (const row of await this.git.fields(['ls-tree', '-r', '-t', '-z', '--full-tree', commit], RAW)) {
      const [mode, tab] = [usualMode(Number.parseInt(row, 8)), row.indexOf('\t')];
      const id = kindOf({ mode }) === FOLDER ? '' : row.slice(row.indexOf(' ', 7) + 1, tab);
      files.set(row.slice(tab + 1), { mode, id });
    }
    const own = this.#extrasOf(commit);
    // A commit that was made from a stored patch has none of its own.
    for (const [path, mode] of own ?? this.#extrasOf(this.base.commit) ?? []) {
      const entry = files.get(path);
      if (entry) entry.mode = own ? mode : keptMode(mode, entry.mode);
      else if (kindOf({ mode }) === FOLDER) setEntry(files, path, folderEntry(mode));
    }
    return files;
  }

  #extrasOf(commit: string | undefined): Extras | undefined {
    const file = commit && this.#extrasFile(commit);
    return file && existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as Extras) : undefined;
  }

  #extrasFile(commit: string): string {
    return join(this.base.snapshots, 'info', `${commit}.json`);
  }
}
