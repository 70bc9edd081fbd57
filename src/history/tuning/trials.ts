import { TUNING_NAMES, type Tuning } from '../../../protocol/tuning.js';
import { sum, variance } from '../../tasks/learning/statistics.js';
import type { Thread } from '../context/growth.js';
import { roundUsd } from '../reports/period.js';
import { replay, type Scenario } from './replay.js';
import type { Gain } from './types.js';

/** Nine tenths of a normal distribution lie within this many deviations. */
const Z_90 = 1.645;
/** Below this a session is no dearer: it is the noise of adding prices up. */
const ROUNDING_USD = 1e-6;

/** A conversation, with the sub-agents that it pays for. */
export type Session = readonly Thread[];

interface Trial {
  /** Of each session. */
  usd: number[];
  compactions: number;
}

/** Replays one harness's sessions under any settings, each once. */
export class Trials {
  readonly #done = new Map<string, Trial>();

  constructor(
    private readonly sessions: readonly Session[],
    private readonly harness: Scenario['harness'],
  ) {}

  cost(settings: Tuning): number {
    return sum(this.#trial(settings).usd);
  }

  gain(settings: Tuning): Gain {
    const [recorded, { usd, compactions }] = [this.#trial({}).usd, this.#trial(settings)];
    const saved = recorded.map((before, index) => before - (usd[index] ?? 0));
    const whole = sum(recorded) || 1;
    const share = sum(saved) / whole;
    // The standard error of a ratio of two sums, with the sessions as the sample.
    const residuals = saved.map((amount, index) => amount - share * (recorded[index] ?? 0));
    const margin = (Z_90 * Math.sqrt(saved.length * variance(residuals))) / whole;
    return {
      usd: roundUsd(sum(saved)),
      share: roundShare(share),
      interval: [roundShare(share - margin), roundShare(Math.min(1, share + margin))],
      compactions_added: compactions,
      dearer_sessions: saved.filter((amount) => amount < -ROUNDING_USD).length,
    };
  }

  #trial(settings: Tuning): Trial {
    const key = TUNING_NAMES.map((name) => settings[name]).join();
    const known = this.#done.get(key);
    if (known) return known;
    const scenario = { settings, harness: this.harness };
    const results = this.sessions.map((threads) => threads.map((thread) => replay(thread, scenario)));
    const usd = results.map((threads) => sum(threads.map((result) => result.usd)));
    const trial = { usd, compactions: sum(results.flat().map((result) => result.compactions)) };
    this.#done.set(key, trial);
    return trial;
  }
}

export function sessionsOf(threads: Iterable<Thread>): Session[] {
  const sessions = new Map<string, Thread[]>();
  for (const thread of threads) {
    if (!thread.steps.some(({ request }) => request.isInPeriod)) continue;
    sessions.set(thread.conversation, [...(sessions.get(thread.conversation) ?? []), thread]);
  }
  return [...sessions.values()];
}

export function roundShare(share: number): number {
  return Number(share.toFixed(4)) || 0;
}
