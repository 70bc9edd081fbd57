import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../../system/setup-error.js';
import { writeAtomically } from '../../system/write-atomically.js';
import { saveUndo } from '../saved/undo-record.js';
import type { ToolCall } from '../verifiers/checks.js';
import { keepAsPatch } from './branch.js';
import { changedAfter, namePaths, pathText, rawPath, statsAt } from './files/disk.js';
import { fitEdits, writeSteps } from './files/edits.js';
import { differences, isSame, isSameToGit } from './files/entries.js';
import type { Git } from './git.js';
import { tracing } from './git-commands.js';
import { pathWithin } from './relocate.js';
import type { Application, Base, Kept, Place, Site, SiteOptions, Workspace } from './site.js';
import { Snapshots } from './snapshots.js';
import { type Bench, TurnReader } from './turn.js';

/** What the task has done to the folder. It is saved before each step, for the process that goes on after a kill. */
interface Journal {
  /** The commit whose changes the folder holds, beside whatever others have done to it. */
  at: string;
  /** While the folder is being taken to another commit. */
  heading?: string;
  /** While an agent works: the folder as it found it. */
  before?: string;
  /** After a kill nobody can tell the agent's edits from the user's later ones, so these are never taken back. */
  unclaimed?: { commit: string; paths: string[] };
  /** The folder as the task left it, if it ended in good order. */
  left?: string;
}

/** Works in the user's own folder. It takes back only what changed while an agent was at work, and saves that as a patch. */
export class InPlaceSite implements Site {
  readonly git: Git;
  readonly base: Base;
  readonly #snapshots: Snapshots;
  readonly #reader: TurnReader;
  readonly #bench: Bench;
  readonly #place: Place;
  readonly #journalFile: string;
  readonly #leftOut = new Set<string>();
  #journal: Journal;
  #isApplied = false;

  constructor(private readonly options: SiteOptions) {
    const { base, env, folder } = options;
    const { root } = base;
    this.base = base;
    this.#snapshots = new Snapshots(base, env);
    this.#reader = new TurnReader(this.#snapshots, options);
    this.git = this.#snapshots.git;
    this.#bench = {
      root,
      index: join(base.snapshots, 'index'),
      trace: join(folder, 'trace'),
      leftOut: base.leftOut.map(rawPath),
    };
    this.#place = { root, cwd: root, env, relocate: (line) => line };
    this.#journalFile = join(folder, 'journal.json');
    this.#journal = existsSync(this.#journalFile)
      ? (JSON.parse(readFileSync(this.#journalFile, 'utf8')) as Journal)
      : { at: base.commit };
  }

  /** Finds where the folder stands. A task that was left in good order goes on only from the files as it left them. */
  async begin({ commits, wasAtWork }: { commits: readonly string[]; wasAtWork: boolean }): Promise<void> {
    // A file of the base stays tracked, even if an attempt has it ignored.
    await this.git.run(['read-tree', this.base.commit]);
    const { at, heading, left } = this.#journal;
    if (heading !== undefined) await this.#write(heading);
    if (wasAtWork || commits.length === 0 || (left === undefined && existsSync(this.#journalFile))) return;
    const { files } = await this.#reader.look(this.#bench, at);
    // Release 0.1.0 kept no journal, and left the folder at one of the task's commits.
    for (const commit of left === undefined ? [at, ...commits] : [left]) {
      const changes = differences(await this.#snapshots.filesOf(commit), files);
      if (changes.every(({ from, to }) => isSameToGit(from, to)))
        return this.#note({ at: left ? at : commit, left: undefined });
    }
    throw new SetupError(
      `${this.base.root} has changed since this task worked in it, so it cannot go on; start a new one`,
    );
  }

  async open(_name: string, commit: string): Promise<Workspace> {
    await this.#moveTo(commit);
    writeFileSync(this.#bench.trace, '');
    this.#note({ before: await this.#asFound() });
    const env = { ...this.#place.env, ...tracing(this.#bench.trace) };
    return { ...this.#place, env, snapshot: (message, calls) => this.#endTurn(message, calls) };
  }

  async salvage(_name: string, message: string, calls?: readonly ToolCall[]): Promise<string> {
    const { at, before, unclaimed } = this.#journal;
    if (before === undefined && existsSync(this.#journalFile)) return at;
    const commit = await this.#endTurn(message, calls);
    const changes = differences(await this.#snapshots.filesOf(at), await this.#snapshots.filesOf(commit));
    this.#note({ unclaimed: { commit, paths: [...(unclaimed?.paths ?? []), ...changes.map(({ path }) => path)] } });
    return commit;
  }

  async discard(): Promise<void> {
    // There is only the one folder, and its next use takes it to the right files.
  }

  async inspect<Result>(commit: string, work: (place: Place) => Promise<Result>): Promise<Result> {
    await this.#moveTo(commit);
    return work(this.#place);
  }

  async aside<Result>(commit: string, work: (workspace: Workspace) => Promise<Result>): Promise<Result> {
    return work(await this.open('', commit)).finally(() => this.#moveTo(commit));
  }

  overlay(onto: string, from: string, paths: readonly string[]): Promise<string> {
    return this.#snapshots.overlay(onto, from, paths);
  }

  async keep(commit: string): Promise<Kept> {
    return keepAsPatch(this.#snapshots, this.options, commit, await this.#withUnclaimed(this.base.commit));
  }

  async apply(commit: string): Promise<Application> {
    await this.#moveTo(commit);
    const edits = await this.#snapshots.editsBetween(await this.#withUnclaimed(this.base.commit), this.#journal.at);
    saveUndo(this.options.home, this.options.task, { root: this.base.root, edits });
    this.#isApplied = true;
    return { applied: true, merged: false };
  }

  async close(): Promise<void> {
    if (!this.#isApplied) {
      await this.#moveTo(this.base.commit);
      const { paths = [] } = this.#journal.unclaimed ?? {};
      if (paths.length > 0)
        this.options.warn(
          `not taken back, because you may have changed them while aac was not running: ${namePaths([...new Set(paths)])}`,
        );
      this.#note({ left: await this.#asFound() });
    }
    await this.#nameWhatIsLeftOut();
  }

  async #endTurn(message: string, calls: readonly ToolCall[] = []): Promise<string> {
    const { at, before = at } = this.#journal;
    const { start, nested, ignored } = await this.#reader.end(this.#bench, { start: at, before }, message, calls);
    for (const path of [...nested, ...ignored]) this.#leftOut.add(path);
    this.#note({ at: start, before: undefined });
    if (start !== at) await this.keep(start);
    return start;
  }

  async #moveTo(commit: string): Promise<void> {
    if (this.#journal.before !== undefined) await this.#endTurn('Thrown away');
    const heading = await this.#withUnclaimed(commit);
    this.#note({ heading, left: undefined });
    await this.#write(heading);
  }

  async #write(commit: string): Promise<void> {
    const { root } = this.base;
    const { steps, conflicts } = fitEdits(root, await this.#snapshots.editsBetween(this.#journal.at, commit));
    writeSteps(root, steps);
    this.#note({ at: commit, heading: undefined });
    if (conflicts.length > 0)
      this.options.warn(
        `not taken back, because you or the check changed the same lines afterwards: ${namePaths(conflicts)}`,
      );
  }

  async #withUnclaimed(commit: string): Promise<string> {
    const { unclaimed } = this.#journal;
    if (unclaimed === undefined) return commit;
    const [base, files] = [await this.#snapshots.filesOf(this.base.commit), await this.#snapshots.filesOf(commit)];
    const paths = unclaimed.paths.filter((path) => isSame(base.get(path), files.get(path)));
    return this.overlay(commit, unclaimed.commit, paths.map(pathText));
  }

  async #asFound(): Promise<string> {
    const { at } = this.#journal;
    return this.#snapshots.commit(at, (await this.#reader.look(this.#bench, at)).files, 'As found');
  }

  async #nameWhatIsLeftOut(): Promise<void> {
    const { root, takenAt = 0 } = this.base;
    const changed: string[] = [];
    for (const path of new Set([...this.#bench.leftOut, ...this.#leftOut])) {
      if (pathWithin(join(root, pathText(path)), this.options.folder) !== undefined) continue;
      const isGone = !statsAt(root, path) && !this.#leftOut.has(path);
      if (isGone || (await changedAfter(root, path, takenAt)).length > 0) changed.push(path);
    }
    if (changed.length > 0)
      this.options.warn(
        `aac neither records nor takes back ignored files and nested repositories, and these have changed: ${namePaths(changed)}`,
      );
  }

  #note(changes: Partial<Journal>): void {
    this.#journal = { ...this.#journal, ...changes };
    writeAtomically(this.#journalFile, JSON.stringify(this.#journal));
  }
}
