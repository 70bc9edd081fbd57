import type { Breaker } from '../../../controller/learned/memory.js';
import { mean, sum, variance } from '../statistics.js';

/** A breaker stays open for this many tasks, which the rule policy decides. */
const COOL_DOWN = 10;
const RECENT = 20;
const EARLIER = 100;
/** The test is made after every task, so it needs far more than the usual two standard errors. */
const ALARM_Z = 3;
const OVERSPEND = 1.5;
const ERRORS = { tasks: 3, among: 5 };

export interface PastTask {
  ladder: readonly string[];
  /** The breaker that was open when it began. */
  breaker: Breaker | null;
  /** Whether a fault of the policy, or an error of a provider, disturbed it. */
  had_error: boolean;
  exploration_usd: number;
  /** Absent when no attempt got a verdict. */
  result?: Result;
}

interface Result {
  solved: boolean;
  usd: number;
}

/** Why the learned policy must not decide the next task, if so. `history` is oldest first. */
export function breakerFor(history: readonly PastTask[], ladder: readonly string[]): Breaker | null {
  const last = history.at(-1);
  if (last === undefined) return null;
  if (last.ladder.join('\n') !== ladder.join('\n')) return 'models_changed';
  if (last.breaker !== null) {
    const cooled = history.length - 1 - history.findLastIndex((task) => task.breaker !== last.breaker);
    return cooled < COOL_DOWN ? last.breaker : null;
  }
  // What opened a breaker before must not open it again.
  const sinceClosed = history.slice(history.findLastIndex((task) => task.breaker !== null) + 1);
  if (sinceClosed.slice(-ERRORS.among).filter((task) => task.had_error).length >= ERRORS.tasks)
    return 'repeated_errors';

  const recent = resultsOf(sinceClosed.slice(-RECENT));
  const earlier = resultsOf(history.slice(0, -Math.min(RECENT, sinceClosed.length)).slice(-EARLIER));
  if (recent.length < RECENT / 2 || earlier.length < RECENT / 2) return null;
  if (hasSolveRateDropped(recent, earlier)) return 'solve_rate_drop';
  return isOverspending(recent, earlier) ? 'overspend' : null;
}

function resultsOf(tasks: readonly PastTask[]): Result[] {
  return tasks.flatMap((task) => task.result ?? []);
}

function hasSolveRateDropped(recent: Result[], earlier: Result[]): boolean {
  const rate = (results: Result[]): number => mean(results.map((result) => Number(result.solved)));
  const pooled = rate([...recent, ...earlier]);
  const error = Math.sqrt(pooled * (1 - pooled) * (1 / recent.length + 1 / earlier.length));
  return rate(earlier) - rate(recent) > ALARM_Z * error;
}

function isOverspending(recent: Result[], earlier: Result[]): boolean {
  const [now, before] = [recent.map(({ usd }) => usd), earlier.map(({ usd }) => usd)];
  const error = Math.sqrt(sum([now, before].map((costs) => variance(costs) / costs.length)));
  return mean(now) > OVERSPEND * mean(before) && mean(now) - mean(before) > ALARM_Z * error;
}
