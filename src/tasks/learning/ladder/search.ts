import { weighted } from './difficulty.js';
import type { ModelColumn, Scenarios } from './scenarios.js';

const MAX_RUNGS = 6;
/** A ladder is made longer unless this many others of its length are both cheaper and better. */
const RIVALS = 3;

export interface Ladder {
  rungs: ModelColumn[];
  /** Expected, for a task. */
  solveRate: number;
  usd: number;
}

/** By scenario, the chance that a ladder has solved the task, and that it has to go on. */
interface Progress {
  solved: Float64Array;
  goesOn: Float64Array;
}

/** Every single model, and the longer ladders that are worth a look and cost at most `maxUsd`. */
export function searchLadders(scenarios: Scenarios, falsePass: number, maxUsd: number): Ladder[] {
  const found: Ladder[][] = [];
  let stems: Ladder[] = [{ rungs: [], solveRate: 0, usd: 0 }];
  while (found.length < MAX_RUNGS && stems.length > 0) {
    const longer = stems
      .flatMap((stem) => extensionsOf(stem, scenarios, falsePass))
      .filter(({ rungs, usd }) => rungs.length === 1 || usd <= maxUsd)
      .sort((a, b) => a.usd - b.usd);
    found.push(longer);
    stems = nearTheFrontier(longer);
  }
  return found.flat();
}

/** A failure that the verifier wrongly passes ends the task unsolved. */
export function progressOf(rungs: readonly ModelColumn[], { shrunk }: Scenarios, falsePass: number): Progress {
  const [solved, goesOn] = [new Float64Array(shrunk.length), new Float64Array(shrunk.length).fill(1)];
  for (const rung of rungs) {
    for (let index = 0; index < shrunk.length; index += 1) {
      const reached = goesOn[index] ?? 0;
      const chance = rung.solved[index] ?? 0;
      solved[index] = (solved[index] ?? 0) + reached * chance;
      goesOn[index] = reached * (1 - chance) * (1 - falsePass);
    }
  }
  return { solved, goesOn };
}

function extensionsOf(stem: Ladder, scenarios: Scenarios, falsePass: number): Ladder[] {
  const { goesOn } = progressOf(stem.rungs, scenarios, falsePass);
  const [recorded, shrunk] = [products(scenarios.recorded, goesOn), products(scenarios.shrunk, goesOn)];
  return scenarios.models
    .filter((model) => !stem.rungs.includes(model))
    .map((model) => ({
      rungs: [...stem.rungs, model],
      solveRate: stem.solveRate + weighted(model.solved, shrunk),
      usd: stem.usd + weighted(model.usd, recorded),
    }));
}

/** A typed array's own `map` is several times slower. */
function products(a: Float64Array, b: Float64Array): Float64Array {
  const result = new Float64Array(a.length);
  for (let index = 0; index < a.length; index += 1) result[index] = (a[index] ?? 0) * (b[index] ?? 0);
  return result;
}

function nearTheFrontier(cheapestFirst: Ladder[]): Ladder[] {
  const bestRates = new Array<number>(RIVALS).fill(0);
  return cheapestFirst.filter(({ solveRate }) => {
    if (solveRate <= (bestRates[0] ?? 0)) return false;
    bestRates[0] = solveRate;
    bestRates.sort((a, b) => a - b);
    return true;
  });
}
