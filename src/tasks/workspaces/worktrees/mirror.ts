import { chmodSync, mkdirSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { giveWay, laterOnDisk, onDisk, pathsIn, rawPath, removePath, stampOf, statsAt } from '../files/disk.js';
import { FOLDER, kindOf, LINK, PERMISSIONS, parentOf, usualMode } from '../files/entries.js';
import { type Sighting, Sightings } from '../files/sightings.js';
import { type Git, RAW } from '../git.js';
import type { Move } from '../relocate.js';
import { carryOver, type Wanted } from './carry.js';

/** A disk gives each file and folder whole blocks. */
const BLOCK = 4096;
/** Matches nothing on the disk, so its path is written anew. */
const UNKNOWN: Sighting = { stamp: 0, id: '', mode: 0, size: 0 };

/** A path that is still to be written or settled, and its row in the new record. */
interface Stale {
  path: string;
  want: Wanted;
  row: number;
}

/**
 * A folder that can be brought back to a wanted state by rewriting only what differs. It knows the stamp of all that it
 * wrote, so whatever anybody has touched since shows, in dependencies too, and whatever was added shows in its folder.
 */
export class Mirror {
  readonly root: string;
  /** An index of the base that knows these files. */
  readonly index: string;
  readonly #seenFile: string;
  #seen?: Sightings;
  #isSaved = true;
  /** What the last `fill` put here. */
  #held?: ReadonlyMap<string, Wanted>;

  constructor(private readonly move: Move) {
    this.root = move.to;
    this.index = `${this.root}.index`;
    this.#seenFile = `${this.root}.seen`;
  }

  /** An old record does no harm: what was written since has another stamp, and is only written again. */
  get seen(): Sightings {
    this.#seen ??= Sightings.read(this.#seenFile);
    return this.#seen;
  }

  /** Afterwards the folder holds what is wanted and nothing else. `git` reads `commit`, which has all that is not carried. */
  async fill(wanted: ReadonlyMap<string, Wanted>, git: Git, commit: string): Promise<void> {
    await this.#clearAround();
    const found = new Sightings();
    const stale = await this.#removeStale(wanted, found);
    const own = git.with({ GIT_WORK_TREE: this.root, GIT_INDEX_FILE: this.index }, this.root);
    await own.run(['read-tree', '--reset', commit]);
    const tracked = stale.filter(({ want }) => !want.origin && kindOf(want) !== FOLDER).map(({ path }) => `${path}\0`);
    if (tracked.length > 0)
      await own.run(['checkout-index', '-u', '-f', '-z', '--stdin'], { ...RAW, input: tracked.join('') });

    const placed = new Set<string>();
    for (const { path, want } of stale) {
      if (want.origin && kindOf(want) !== FOLDER && carryOver(this.move, path, want, want.origin)) placed.add(path);
      await giveWay();
    }
    // The folder moves from task to task, so a file that names its place is written anew each time.
    for (const { path, want, row } of stale) found.replace(row, placed.has(path) ? UNKNOWN : this.#settle(path, want));
    this.#seen = found;
    this.#held = wanted;
    this.#isSaved &&= stale.length === 0;
    await laterOnDisk(dirname(this.root));
  }

  /** Removes all that was added, and saves what is known for the next task. Gives about the size on the disk. */
  async putAway(): Promise<number> {
    await this.#clearAround();
    const { root, seen } = this;
    const known = this.#held ?? new Set(seen.paths);
    const folders = new Set(['']);
    let bytes = 0;
    await this.#removeStrangers('', known);
    for (const [row, path] of seen.paths.entries()) {
      const { stamp, mode, size } = seen.at(row);
      bytes += Math.ceil(size / BLOCK) * BLOCK;
      const stats = kindOf({ mode }) === FOLDER && folders.has(parentOf(path)) ? statsAt(root, path) : undefined;
      if (stats?.isDirectory()) folders.add(path);
      if (stats?.isDirectory() && stampOf(stats) !== stamp) await this.#removeStrangers(path, known);
    }
    if (!this.#isSaved) seen.write(this.#seenFile);
    return bytes;
  }

  /** Leaves each path right or empty, and each folder in place, and notes each in `found`. */
  async #removeStale(wanted: ReadonlyMap<string, Wanted>, found: Sightings): Promise<Stale[]> {
    const { root, seen } = this;
    const stale = new Map<string, Stale>();
    const folders = new Map<string, Stale>();
    let stillWanted = 0;
    await this.#removeStrangers('', wanted);
    // A folder comes before what it holds, so no path is reached through a link that has taken a folder's place.
    for (const [path, want] of wanted) {
      const stats = statsAt(root, path);
      const last = seen.get(path);
      const row = found.add(path, last ?? UNKNOWN);
      if (last) stillWanted += 1;
      if (kindOf(want) === FOLDER) {
        folders.set(path, { path, want, row });
        await giveWay();
      }
      if (stats && last?.stamp === stampOf(stats) && last.id === want.id && last.mode === want.mode) continue;
      stale.set(path, { path, want, row });
      if (kindOf(want) === FOLDER && stats?.isDirectory()) await this.#removeStrangers(path, wanted);
      else {
        if (stats) await removePath(root, path);
        if (kindOf(want) === FOLDER) mkdirSync(onDisk(root, path));
        const parent = folders.get(parentOf(path));
        if (parent) stale.set(parent.path, parent);
      }
    }
    // What is no longer wanted lies in folders that look untouched.
    const dropped = stillWanted === seen.paths.length ? [] : seen.paths.filter((path) => !wanted.has(path));
    for (const folder of new Set(dropped.flatMap((path) => folders.get(parentOf(path)) ?? []))) {
      await this.#removeStrangers(folder.path, wanted);
      stale.set(folder.path, folder);
    }
    if (dropped.length > 0) this.#isSaved = false;
    return [...stale.values()];
  }

  async #removeStrangers(folder: string, known: Pick<ReadonlySet<string>, 'has'>): Promise<void> {
    chmodSync(onDisk(this.root, folder), usualMode(FOLDER) & PERMISSIONS);
    for (const path of pathsIn(this.root, folder)) if (!known.has(path)) await removePath(this.root, path);
  }

  #settle(path: string, { id, mode }: Wanted): Sighting {
    let stats = statsAt(this.root, path);
    if (stats && kindOf({ mode }) !== LINK && (stats.mode & 0o7777) !== (mode & PERMISSIONS)) {
      chmodSync(onDisk(this.root, path), mode & PERMISSIONS);
      stats = statsAt(this.root, path);
    }
    return stats ? { stamp: stampOf(stats), id, mode, size: stats.size } : UNKNOWN;
  }

  /** Tools also read the folder above theirs, for `node_modules` or settings. */
  async #clearAround(): Promise<void> {
    const [around, own] = [dirname(this.root), [this.index, this.#seenFile].map((file) => rawPath(basename(file)))];
    if (statsAt(this.root, '')?.isDirectory()) own.push(rawPath(basename(this.root)));
    for (const path of pathsIn(around, '')) if (!own.includes(path)) await removePath(around, path);
    mkdirSync(this.root, { recursive: true });
  }
}
