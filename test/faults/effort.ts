/** `FAULT_ROUNDS=20 FAULT_SEED=7 npm test -- test/faults` runs longer, on other inputs. */
export const ROUNDS = Number(process.env.FAULT_ROUNDS ?? 1);
export const SEED = Number(process.env.FAULT_SEED ?? 1);
export const PATIENT = { timeout: 300_000 * ROUNDS };

/** A small seeded generator of whole numbers below a bound. */
export function dice(seed = SEED) {
  let state = seed >>> 0 || 1;
  const below = (bound: number) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % bound;
  };
  return { below, pick: <T>(items: readonly T[]) => items[below(items.length)] };
}
