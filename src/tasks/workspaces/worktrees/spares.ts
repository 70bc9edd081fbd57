import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unlessGone } from '../../../system/process-table.js';
import { removePath } from '../files/disk.js';
import type { Files } from '../files/entries.js';
import { type Sighting, Sightings } from '../files/sightings.js';

const MOST_FOR_A_CHECKOUT = 4;
const LONGEST_IDLE_MS = 14 * 24 * 3_600_000;
/** A spare's name says when it was put away and how large it is, so that nothing has to be read to bound them. */
const SPARE = /^(\d+)-(\d+)-/;
const [PROJECT, SIGHTINGS] = ['project', 'sightings'];

export interface Spare {
  path: string;
  project: string;
  used_at: number;
  bytes: number;
}

/**
 * The workspaces of one checkout that no task is using. One is taken and put back by renaming its folder, so two
 * processes never get the same one, and a kill leaves nothing to repair.
 */
export class Spares {
  readonly #folder: string;

  constructor(
    private readonly home: string,
    private readonly project: string,
  ) {
    this.#folder = join(sparesFolder(home), createHash('sha256').update(project).digest('hex').slice(0, 16));
  }

  /** Moves the one that was used last to this place, if there is any. */
  takeTo(place: string): void {
    mkdirSync(dirname(place), { recursive: true, mode: 0o700 });
    if (!sparesIn(this.#folder).some(({ path }) => move(path, place))) mkdirSync(place, { mode: 0o700 });
  }

  /** Keeps a workspace for a later task, and drops the oldest that are over the bounds. */
  async putBack(place: string, bytes: number, mostBytes: number): Promise<void> {
    this.#make();
    if (bytes > mostBytes || !move(place, join(this.#folder, `${Date.now()}-${bytes}-${randomUUID()}`)))
      await removePath(place);
    let total = 0;
    const counts = new Map<string, number>();
    for (const spare of listSpares(this.home)) {
      const count = (counts.get(spare.project) ?? 0) + 1;
      const isStale = Date.now() - spare.used_at > LONGEST_IDLE_MS || !existsSync(spare.project);
      if (isStale || count > MOST_FOR_A_CHECKOUT || total + spare.bytes > mostBytes) await dropSpare(spare.path, place);
      else {
        counts.set(spare.project, count);
        total += spare.bytes;
      }
    }
  }

  /** The checkout's own files, as the last task saw them. */
  sightings(): Sightings {
    return Sightings.read(join(this.#folder, SIGHTINGS));
  }

  saveSightings(files: Files, earlier: Sightings, fresh: ReadonlyMap<string, Sighting>): void {
    if (fresh.size === 0) return;
    this.#make();
    const seen = new Sightings();
    for (const path of files.keys()) {
      const sighting = fresh.get(path) ?? earlier.get(path);
      if (sighting) seen.add(path, sighting);
    }
    seen.write(join(this.#folder, SIGHTINGS));
  }

  #make(): void {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    writeFileSync(join(this.#folder, PROJECT), this.project, { mode: 0o600 });
  }
}

/** Of all checkouts, the one that was used last first. */
export function listSpares(home: string): Spare[] {
  return foldersIn(sparesFolder(home))
    .flatMap(sparesIn)
    .sort((a, b) => b.used_at - a.used_at);
}

/** Removes them all, and gives those that there were. */
export async function freeSpares(home: string): Promise<Spare[]> {
  const spares = listSpares(home);
  for (const folder of foldersIn(sparesFolder(home))) await dropSpare(folder, join(sparesFolder(home), randomUUID()));
  return spares;
}

function sparesFolder(home: string): string {
  return join(home, 'workspaces');
}

function sparesIn(folder: string): Spare[] {
  const project = unlessGone(() => readFileSync(join(folder, PROJECT), 'utf8')) ?? '';
  return (unlessGone(() => readdirSync(folder)) ?? [])
    .flatMap((name) => {
      const [, used, bytes] = SPARE.exec(name) ?? [];
      return used === undefined
        ? []
        : { path: join(folder, name), project, used_at: Number(used), bytes: Number(bytes) };
    })
    .sort((a, b) => b.used_at - a.used_at);
}

function foldersIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

/** It is moved out of reach first, so that no task takes it while it is being removed. */
async function dropSpare(path: string, bin: string): Promise<void> {
  if (move(path, bin)) await removePath(bin);
}

/** False when another process was quicker, or on Windows when a program still has a file open. */
function move(from: string, to: string): boolean {
  return unlessGone(() => renameSync(from, to) ?? true) ?? false;
}
