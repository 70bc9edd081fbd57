import { chmodSync, mkdirSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { giveWay, laterOnDisk, onDisk, pathsIn, rawPath, removePath, stampOf, statsAt } from '../files/disk.js';
import { FOLDER, kindOf, LINK, PERMISSIONS, parentOf, usualMode } from '../files/entries.js';
import { type Git, RAW } from '../git.js';
import type { Sighting } from '../record.js';
import type { Move } from '../relocate.js';
import { carryOver, type Wanted } from './carry.js';
import { readSightings, writeSightings } from './spares.js';

/** A disk gives each file and folder whole blocks. */
const BLOCK = 4096;

/**
 * A folder that can be brought back to a wanted state by rewriting only what differs. It knows the stamp of all that it
 * wrote, so whatever anybody has touched since shows, in dependencies too, and whatever was added shows in its folder.
 */
export class Mirror {
  readonly root: string;
  /** An index of the base that knows these files. */
  readonly index: string;
  readonly #seenFile: string;
  #seen?: Map<string, Sighting>;
  #isSaved = true;

  constructor(private readonly move: Move) {
    this.root = move.to;
    this.index = `${this.root}.index`;
    this.#seenFile = `${this.root}.seen`;
  }

  /** An old record does no harm: what was written since has another stamp, and is only written again. */
  get seen(): Map<string, Sighting> {
    this.#seen ??= readSightings(this.#seenFile);
    return this.#seen;
  }

  /** Afterwards the folder holds what is wanted and nothing else. `git` reads `commit`, which has all that is not carried. */
  async fill(wanted: ReadonlyMap<string, Wanted>, git: Git, commit: string): Promise<void> {
    await this.#clearAround();
    const stale = await this.#removeStale(wanted);
    const own = git.with({ GIT_WORK_TREE: this.root, GIT_INDEX_FILE: this.index }, this.root);
    await own.run(['read-tree', '--reset', commit]);
    const tracked = stale.filter(([, want]) => !want.origin && kindOf(want) !== FOLDER).map(([path]) => `${path}\0`);
    if (tracked.length > 0)
      await own.run(['checkout-index', '-u', '-f', '-z', '--stdin'], { ...RAW, input: tracked.join('') });

    const placed = new Set<string>();
    for (const [path, want] of stale) {
      if (want.origin && kindOf(want) !== FOLDER && carryOver(this.move, path, want, want.origin)) placed.add(path);
      await giveWay();
    }
    for (const [path, want] of stale) {
      // The folder moves from task to task, so a file that names its place is written anew each time.
      if (placed.has(path)) this.seen.delete(path);
      else this.#settle(path, want);
    }
    this.#isSaved &&= stale.length === 0;
    await laterOnDisk(dirname(this.root));
  }

  /** Removes all that was added, and saves what is known for the next task. Gives about the size on the disk. */
  async putAway(): Promise<number> {
    await this.#clearAround();
    const { root, seen } = this;
    const folders = new Set(['']);
    let bytes = 0;
    await this.#removeStrangers('', seen);
    for (const [path, [stamp, , mode, size]] of seen) {
      bytes += Math.ceil(size / BLOCK) * BLOCK;
      const stats = kindOf({ mode }) === FOLDER && folders.has(parentOf(path)) ? statsAt(root, path) : undefined;
      if (stats?.isDirectory()) folders.add(path);
      if (stats?.isDirectory() && stampOf(stats) !== stamp) await this.#removeStrangers(path, seen);
    }
    if (!this.#isSaved) writeSightings(this.#seenFile, seen);
    return bytes;
  }

  /** Leaves each path right or empty, and each folder in place. Gives those that are still to be written or settled. */
  async #removeStale(wanted: ReadonlyMap<string, Wanted>): Promise<[string, Wanted][]> {
    const { root, seen } = this;
    const stale = new Map<string, Wanted>();
    const opened = new Set<string>();
    for (const path of seen.keys()) {
      if (wanted.has(path)) continue;
      seen.delete(path);
      opened.add(parentOf(path));
    }
    await this.#removeStrangers('', wanted);
    // A folder comes before what it holds, so no path is reached through a link that has taken a folder's place.
    for (const [path, want] of wanted) {
      const [stats, sighting] = [statsAt(root, path), seen.get(path)];
      const isRight = stats && sighting?.[0] === stampOf(stats) && sighting[1] === want.id && sighting[2] === want.mode;
      if (kindOf(want) === FOLDER) await giveWay();
      if (isRight && !opened.has(path)) continue;
      stale.set(path, want);
      if (kindOf(want) === FOLDER && stats?.isDirectory()) await this.#removeStrangers(path, wanted);
      else {
        if (stats) await removePath(root, path);
        if (kindOf(want) === FOLDER) mkdirSync(onDisk(root, path));
        const parent = wanted.get(parentOf(path));
        if (parent) stale.set(parentOf(path), parent);
      }
    }
    return [...stale];
  }

  async #removeStrangers(folder: string, known: ReadonlyMap<string, unknown>): Promise<void> {
    chmodSync(onDisk(this.root, folder), usualMode(FOLDER) & PERMISSIONS);
    for (const path of pathsIn(this.root, folder)) if (!known.has(path)) await removePath(this.root, path);
  }

  #settle(path: string, { id, mode }: Wanted): void {
    let stats = statsAt(this.root, path);
    if (stats && kindOf({ mode }) !== LINK && (stats.mode & 0o7777) !== (mode & PERMISSIONS)) {
      chmodSync(onDisk(this.root, path), mode & PERMISSIONS);
      stats = statsAt(this.root, path);
    }
    if (stats) this.seen.set(path, [stampOf(stats), id, mode, stats.size]);
  }

  /** Tools also read the folder above theirs, for `node_modules` or settings. */
  async #clearAround(): Promise<void> {
    const [around, own] = [dirname(this.root), [this.index, this.#seenFile].map((file) => rawPath(basename(file)))];
    if (statsAt(this.root, '')?.isDirectory()) own.push(rawPath(basename(this.root)));
    for (const path of pathsIn(around, '')) if (!own.includes(path)) await removePath(around, path);
    mkdirSync(this.root, { recursive: true });
  }
}
