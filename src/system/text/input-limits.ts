import { jsonExcess, MAX_JSON_VALUES, overLimit } from '../../../protocol/json-size.js';

export const MIB = 2 ** 20;

export interface InputLimit {
  mebibytes: number;
  lines?: number;
  /** For JSON, and for lines of it. */
  values?: number;
}

/** Each is far above real use, and an input of that size is still read within a heap of 200 MB. */
export const INPUT_LIMITS = {
  settings: { mebibytes: 1 },
  goal: { mebibytes: 1 },
  tasks: { mebibytes: 16, lines: 200_000 },
  outputSchema: { mebibytes: 1, values: 20_000 },
  outcomes: { mebibytes: 16, lines: 200_000 },
  trajectories: { mebibytes: 32, lines: 50_000, values: 2_000_000 },
  runExport: { mebibytes: 32, lines: 200_000, values: 3_000_000 },
  skillIndex: { mebibytes: 16, lines: 50_000, values: 1_000_000 },
  priceCatalog: { mebibytes: 20, values: MAX_JSON_VALUES },
  document: { mebibytes: 8, values: MAX_JSON_VALUES },
  /** Whatever has no limit of its own. */
  text: { mebibytes: 16 },
} satisfies Record<string, InputLimit>;

export function checkBytes(bytes: number, { mebibytes }: InputLimit): void {
  if (bytes > mebibytes * MIB) throw new RangeError(overLimit(mebibytes, 'MiB'));
}

/** Many small items take far more memory than their bytes say. */
export function checkItems(text: string, { lines, values }: InputLimit): void {
  if (lines !== undefined) {
    let count = 0;
    for (const _ of text.matchAll(/(?:\r\n?|\n)(?!\n?$)/g)) {
      count += 1;
      if (count >= lines) throw new RangeError(overLimit(lines, 'lines'));
    }
  }
  const excess = values === undefined ? undefined : jsonExcess(text, values);
  if (excess) throw new RangeError(excess);
}
