/** For 95% of a normal distribution. */
const Z = 1.959964;
/** A gap that chance gives less often than this is called real. */
export const SIGNIFICANCE = 0.05;

/** Wilson's 95% interval of a rate, which holds for few results and at 0% and 100% too. */
export function rateInterval(successes: number, count: number): { low: number; high: number } {
  if (count === 0) return { low: 0, high: 1 };
  const centre = successes + Z ** 2 / 2;
  const spread = Z * Math.sqrt((successes * (count - successes)) / count + Z ** 2 / 4);
  const [low, high] = [(centre - spread) / (count + Z ** 2), (centre + spread) / (count + Z ** 2)];
  return { low: successes === 0 ? 0 : low, high: successes === count ? 1 : high };
}

/** The two-sided exact sign test: how often a fair coin would split these tasks as unevenly, or more so. */
export function signTest(wins: number, losses: number): number {
  const count = wins + losses;
  let [logChance, tail] = [count * Math.log(0.5), 0];
  for (let heads = 0; heads <= Math.min(wins, losses); heads += 1) {
    tail += Math.exp(logChance);
    logChance += Math.log((count - heads) / (heads + 1));
  }
  return Math.min(1, Number((2 * tail).toPrecision(12)));
}
