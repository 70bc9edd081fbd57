import type { LearnedMemory, RungStatistics } from '../../../controller/learned/memory.js';
import { byTask, type OutcomeRow } from '../outcomes/outcome.js';
import { sum } from '../statistics.js';
import { breakerFor, type PastTask } from './breakers.js';

/** Models and prices change, so older tasks are forgotten. */
export const REMEMBERED_TASKS = 500;
const BUDGET_TASKS = 100;

export interface MemorySources {
  ladder: readonly string[];
  /** Both oldest first. */
  outcomes: readonly OutcomeRow[];
  history: readonly PastTask[];
  seed: number;
  /** The share of recent spend that exploring may cost. */
  exploration: number;
}

/** What the learned policy is told before a task. `aac run` and the benchmark both build it here. */
export function buildMemory({ ladder, outcomes, history, seed, exploration }: MemorySources): LearnedMemory {
  const recent = history.slice(-BUDGET_TASKS);
  const budget = exploration * sum(recent.map((task) => task.result?.usd ?? 0));
  return {
    version: 1,
    seed,
    ladder,
    statistics: statisticsOf(outcomes, ladder),
    exploration_usd: Math.max(0, budget - sum(recent.map((task) => task.exploration_usd))),
    breaker: breakerFor(history, ladder),
  };
}

function statisticsOf(outcomes: readonly OutcomeRow[], ladder: readonly string[]): RungStatistics[] {
  const statistics: RungStatistics[] = [];
  for (const rows of [...byTask(outcomes).values()].slice(-REMEMBERED_TASKS)) {
    let after: string | null = null;
    for (const { model: rung, resolved, cost_usd } of rows) {
      if (ladder.includes(rung)) {
        let entry = statistics.find((known) => known.rung === rung && known.after === after);
        if (entry === undefined) {
          entry = { rung, after, attempts: 0, passes: 0, usd: 0 };
          statistics.push(entry);
        }
        entry.attempts += 1;
        entry.passes += Number(resolved);
        entry.usd += cost_usd;
      }
      // A trial goes on after a pass, on tasks that are easier than those which a ladder hands up.
      if (resolved && ladder.includes(rung)) break;
      if (!resolved) after = rung;
    }
  }
  return statistics;
}
