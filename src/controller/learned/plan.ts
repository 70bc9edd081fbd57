import type { LearnedMemory, RungStatistics } from './memory.js';
import { normalDraw, type Random, seededRandom } from './random.js';

/** No rung is skipped before it has had this many attempts. */
const FAIR_TRIAL = 5;
/** A rung's record in every place counts as this many attempts in any one place. */
const POOLED_ATTEMPTS = 2;
/** The standard deviation of an attempt's cost, as a share of the mean. */
const COST_SPREAD = 0.6;
/** A rung that was never reached is taken to cost this many times the dearest below it. */
const UNSEEN_MARKUP = 3;
/** An attempt also takes time and risks a false pass, so a rung must pay with this much to spare. */
const MARGIN = 1.1;
/** A task that a rung passes would have cost at least this share of the usual further up, whatever a few costs say. */
const EASY_TASK_SHARE = 0.5;

export interface Plan {
  /** The rungs to try in turn. The top one is always the last. */
  rungs: string[];
  expected_usd: number;
  /** What it is expected to cost beyond the best known plan. Above 0, the plan explores. */
  exploration_usd: number;
}

interface Belief {
  usd: number;
  pass: number;
}
type Beliefs = (rung: number, after: number) => Belief;

/** Thompson sampling over sub-ladders: the cheapest plan in one draw of what may be true, if the budget allows it. */
export function planLadder(memory: LearnedMemory): Plan {
  const likely = beliefsOf(memory);
  const best = cheapestPath(memory, likely);
  const drawn = cheapestPath(memory, beliefsOf(memory, seededRandom(memory.seed)));
  // A plan that looks cheaper only by a few noisy costs is a risk as well.
  const extra = Math.abs(costOf(drawn, likely, MARGIN) - costOf(best, likely, MARGIN));
  const path = extra <= memory.exploration_usd ? drawn : best;
  return {
    rungs: memory.ladder.filter((_, rung) => path.includes(rung)),
    expected_usd: costOf(path, likely, 1),
    exploration_usd: path === drawn ? extra : 0,
  };
}

/** A shortest path, found from the top down. Rungs are places in the ladder, and -1 is the start. */
function cheapestPath({ ladder, statistics }: LearnedMemory, beliefs: Beliefs): number[] {
  const top = ladder.length - 1;
  const onward = new Map([[top, { usd: 0, path: [] as number[] }]]);
  for (let after = top - 1; after >= -1; after -= 1) {
    let best = { usd: Number.POSITIVE_INFINITY, path: [] as number[] };
    for (let rung = top; rung > after; rung -= 1) {
      const { usd, pass } = beliefs(rung, after);
      const rest = onward.get(rung) ?? best;
      const total = usd * (rung === top ? 1 : MARGIN) + (1 - pass) * rest.usd;
      const atWorst = rung === top ? total : usd * MARGIN + best.usd * (1 - pass * EASY_TASK_SHARE);
      const isOnTrial = totalOf(statistics, ladder[rung]).attempts < FAIR_TRIAL;
      const expected = Math.min(total, atWorst);
      if (isOnTrial || expected < best.usd) best = { usd: expected, path: [rung, ...rest.path] };
    }
    onward.set(after, best);
  }
  return onward.get(-1)?.path ?? [];
}

function costOf(path: readonly number[], beliefs: Beliefs, margin: number): number {
  return path.reduceRight((rest, rung, place) => {
    const { usd, pass } = beliefs(rung, path[place - 1] ?? -1);
    return usd * (place === path.length - 1 ? 1 : margin) + (1 - pass) * rest;
  }, 0);
}

/** Posterior means, or with `random` a draw from the posteriors. */
function beliefsOf({ ladder, statistics }: LearnedMemory, random?: Random): Beliefs {
  let dearest = 0;
  const pooled = ladder.map((rung): Belief => {
    const { attempts, passes, usd } = totalOf(statistics, rung);
    const mean = attempts > 0 ? usd / attempts : dearest * UNSEEN_MARKUP;
    dearest = Math.max(dearest, mean);
    return { usd: mean, pass: (passes + 1) / (attempts + 2) };
  });
  return (rung, after) => {
    const prior = pooled[rung] ?? { usd: 0, pass: 0 };
    const own = totalOf(
      statistics.filter((entry) => entry.after === (ladder[after] ?? null)),
      ladder[rung],
    );
    const weight = own.attempts + POOLED_ATTEMPTS;
    const usd = (own.usd + prior.usd * POOLED_ATTEMPTS) / weight;
    const pass = (own.passes + prior.pass * POOLED_ATTEMPTS) / weight;
    if (random === undefined) return { usd, pass };
    const drawnPass = pass + normalDraw(random) * Math.sqrt((pass * (1 - pass)) / (weight + 1));
    const drawnShare = 1 + (normalDraw(random) * COST_SPREAD) / Math.sqrt(weight);
    return { usd: usd * Math.max(0.1, drawnShare), pass: Math.min(1, Math.max(0, drawnPass)) };
  };
}

function totalOf(
  statistics: readonly RungStatistics[],
  rung: string | undefined,
): Pick<RungStatistics, 'attempts' | 'passes' | 'usd'> {
  const total = { attempts: 0, passes: 0, usd: 0 };
  for (const entry of statistics) {
    if (entry.rung !== rung) continue;
    total.attempts += entry.attempts;
    total.passes += entry.passes;
    total.usd += entry.usd;
  }
  return total;
}
