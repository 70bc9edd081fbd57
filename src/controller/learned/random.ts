/** Gives numbers from 0 up to 1. */
export type Random = () => number;

/** A counter passed through MurmurHash3's finaliser: the same on every platform, and unrelated for near seeds. */
export function seededRandom(seed: number): Random {
  let counter = scramble(seed);
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    return scramble(counter) / 2 ** 32;
  };
}

/** Nearly a standard normal draw. It takes only sums, which every engine rounds alike, so a log replays anywhere. */
export function normalDraw(random: Random): number {
  let sum = -6;
  for (let term = 0; term < 12; term += 1) sum += random();
  return sum;
}

function scramble(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return (second ^ (second >>> 16)) >>> 0;
}
