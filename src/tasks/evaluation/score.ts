import { timeCost } from '../../controller/cost.js';
import { seededRandom } from '../../controller/learned/random.js';
import { meanTrial, type Trial } from './trial.js';

const RESAMPLES = 1000;

/** A mean with its 95% interval. */
export interface Interval {
  mean: number;
  low: number;
  high: number;
}

/** For one task. The cost includes the overhead, so the saving is net of it. */
export interface Score {
  solve_rate: Interval;
  cost_usd: Interval;
  /** Both against the top model, task by task. */
  solve_rate_change: Interval;
  saving: Interval;
  overhead_ms: number;
  overhead_usd: number;
}

/** Intervals come from a bootstrap over tasks. They do not cover a second run of the same model on the same task. */
export function scoreOf(trials: Trial[], top: Trial[], hourlyRateUsd: number, seed: number): Score {
  const usdOf = (ms: number): number => timeCost(ms, hourlyRateUsd);
  const figuresOf = (placeOf: (draw: number) => number): Record<string, number> => {
    let [solved, usd, topSolved, topUsd] = [0, 0, 0, 0];
    for (let draw = 0; draw < trials.length; draw += 1) {
      const place = placeOf(draw);
      solved += trials[place]?.solved ?? 0;
      usd += (trials[place]?.usd ?? 0) + usdOf(trials[place]?.overheadMs ?? 0);
      topSolved += top[place]?.solved ?? 0;
      topUsd += top[place]?.usd ?? 0;
    }
    return {
      solve_rate: solved / trials.length,
      cost_usd: usd / trials.length,
      solve_rate_change: (solved - topSolved) / trials.length,
      saving: topUsd > 0 ? 1 - usd / topUsd : -Math.sign(usd),
    };
  };
  const random = seededRandom(seed);
  const whole = figuresOf((draw) => draw);
  const resampled = Array.from({ length: RESAMPLES }, () => figuresOf(() => Math.floor(random() * trials.length)));
  const intervalOf = (name: keyof Score): Interval => {
    const values = Float64Array.from(resampled, (figures) => figures[name] ?? 0).sort();
    return { mean: whole[name] ?? 0, low: values[RESAMPLES * 0.025] ?? 0, high: values[RESAMPLES * 0.975 - 1] ?? 0 };
  };
  const { overheadMs } = meanTrial(trials);
  return {
    solve_rate: intervalOf('solve_rate'),
    cost_usd: intervalOf('cost_usd'),
    solve_rate_change: intervalOf('solve_rate_change'),
    saving: intervalOf('saving'),
    overhead_ms: overheadMs,
    overhead_usd: usdOf(overheadMs),
  };
}
