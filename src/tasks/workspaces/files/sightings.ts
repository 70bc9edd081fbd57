import { readFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { unlessGone } from '../../../system/process-table.js';
import { writeAtomically } from '../../../system/write-atomically.js';

/** An entry as it was last seen on the disk. While its stamp is the same, it need not be read again. */
export interface Sighting {
  stamp: number;
  id: string | number;
  mode: number;
  size: number;
}

type Columns = { [Field in keyof Sighting]: Sighting[Field][] } & { path: string[] };

/** Sightings by raw path. They lie in columns, because loading a map of objects costs as much as a scan of the disk. */
export class Sightings {
  #next = 0;
  #rows?: Map<string, number>;

  constructor(private readonly columns: Columns = { path: [], stamp: [], id: [], mode: [], size: [] }) {}

  /** Sightings only save work, so a file that cannot be read is as good as none. */
  static read(file: string): Sightings {
    const saved = unlessGone(() => deserialize(readFileSync(file)) as Columns);
    return new Sightings(saved?.path && saved);
  }

  write(file: string): void {
    writeAtomically(file, serialize(this.columns));
  }

  /** In the order in which they were added. */
  get paths(): readonly string[] {
    return this.columns.path;
  }

  at(row: number): Sighting {
    const { stamp, id, mode, size } = this.columns;
    return { stamp: stamp[row], id: id[row], mode: mode[row], size: size[row] } as Sighting;
  }

  /** A scan mostly asks in the order of the last one, and then no index is made. */
  get(path: string): Sighting | undefined {
    const row = this.paths[this.#next] === path ? this.#next : this.#index().get(path);
    if (row === undefined) return undefined;
    this.#next = (row + 1) % this.paths.length;
    return this.at(row);
  }

  /** The path must be new. Gives its row. */
  add(path: string, sighting: Sighting): number {
    const row = this.columns.path.push(path) - 1;
    this.#rows = undefined;
    this.replace(row, sighting);
    return row;
  }

  replace(row: number, { stamp, id, mode, size }: Sighting): void {
    this.columns.stamp[row] = stamp;
    this.columns.id[row] = id;
    this.columns.mode[row] = mode;
    this.columns.size[row] = size;
  }

  #index(): Map<string, number> {
    if (this.#rows === undefined) {
      this.#rows = new Map();
      for (const path of this.paths) this.#rows.set(path, this.#rows.size);
    }
    return this.#rows;
  }
}
