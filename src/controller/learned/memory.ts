import { isObject } from '../../../protocol/json.js';

/** The verified attempts on one rung that came straight after one other rung had failed. */
export interface RungStatistics {
  rung: string;
  /** Null for a task's first attempt. Models fail on the same tasks, so what came before matters. */
  after: string | null;
  attempts: number;
  passes: number;
  usd: number;
}

export type Breaker = 'solve_rate_drop' | 'overspend' | 'repeated_errors' | 'models_changed';

/** All that the learned policy knows. It is logged as the run's `memory` event. */
export interface LearnedMemory {
  version: 1;
  seed: number;
  ladder: readonly string[];
  statistics: readonly RungStatistics[];
  /** How much more than the best known plan this task's plan may be expected to cost. */
  exploration_usd: number;
  /** While one is open, the rule policy decides. */
  breaker: Breaker | null;
}

export function isLearnedMemory(memory: unknown): memory is LearnedMemory {
  return isObject(memory) && memory.version === 1 && Array.isArray(memory.ladder) && Array.isArray(memory.statistics);
}
