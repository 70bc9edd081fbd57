import type { Step } from './read-trajectories.js';

/**
 * The rule to beat. Consecutively: the same call and result four times, the same call failing three times, or two
 * calls in turn for six steps. It gives the step, from 1, at which that first holds.
 */
export function plainRuleStop(steps: readonly Step[]): number | undefined {
  const calls = steps.map(({ tool, input }) => JSON.stringify([tool, input]));
  const results = steps.map(({ output }) => JSON.stringify(output));
  const found = steps.findIndex((_, at) => {
    const repeats = (list: string[], length: number, period: number): boolean =>
      at + 1 >= length &&
      list.slice(at + 1 - length + period, at + 1).every((item, n) => item === list[at + 1 - length + n]);
    const failsThrice = repeats(calls, 3, 1) && steps.slice(at - 2, at + 1).every((step) => step.failed);
    const alternates = repeats(calls, 6, 2) && calls[at] !== calls[at - 1];
    return (repeats(calls, 4, 1) && repeats(results, 4, 1)) || failsThrice || alternates;
  });
  return found === -1 ? undefined : found + 1;
}
