/** One ratio, with both of its sides measured in the same run. */
export interface Figure {
  name: string;
  value: number;
  /** Such as "× node -e 0", or "MB". */
  unit: string;
  atMost?: number;
  atLeast?: number;
  /** The two sides, for a person. */
  detail?: string;
}

export function median(values: readonly number[]): number {
  return [...values].sort((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/** Runs the sides in turn, so that a busy moment costs each the same. Gives each one's median milliseconds. */
export async function timeInTurn(rounds: number, ...sides: (() => unknown)[]): Promise<number[]> {
  const times = sides.map((): number[] => []);
  for (let round = 0; round < rounds; round += 1) {
    for (const [index, side] of sides.entries()) {
      const began = performance.now();
      await side();
      times[index]?.push(performance.now() - began);
    }
  }
  return times.map(median);
}
