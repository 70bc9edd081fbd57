import { ONE_POINT } from '../learning/ladder/recommend.js';
import { cellOf, expectedTrial, type FullTable, meanTrial, type Trial } from './trial.js';

export interface SingleModel extends Trial {
  model: string;
  trials: Trial[];
}

export interface Singles {
  all: SingleModel[];
  top: SingleModel;
  cheapest: SingleModel;
  /** The cheapest within one point of the top. */
  matching: SingleModel;
}

/** They are chosen on the very tasks that they are scored on, which favours them over a cross-validated ladder. */
export function singleModels(table: FullTable): Singles {
  const all = table.models
    .map((model) => {
      const trials = table.tasks.map((task) => expectedTrial([cellOf(table, task, model)], 0));
      return { model, trials, ...meanTrial(trials) };
    })
    .sort((a, b) => a.usd - b.usd);
  const top = all.reduce((best, single) => (single.solved > best.solved ? single : best));
  const matching = all.find((single) => single.solved >= top.solved - ONE_POINT) ?? top;
  return { all, top, cheapest: all[0] ?? top, matching };
}

/** Each task goes by lot to the top model or the cheapest, in the shares that cost `usd` a task. */
export function randomMix({ top, cheapest }: Singles, usd: number): { topShare: number; trials: Trial[] } {
  const topShare =
    top.usd > cheapest.usd ? Math.min(1, Math.max(0, (usd - cheapest.usd) / (top.usd - cheapest.usd))) : 1;
  const trials = top.trials.map((high, task) => {
    const low = cheapest.trials[task] ?? high;
    const mixed = (field: keyof Trial): number => topShare * high[field] + (1 - topShare) * low[field];
    return { solved: mixed('solved'), usd: mixed('usd'), overheadMs: 0 };
  });
  return { topShare, trials };
}

/** Knows every result beforehand: the cheapest model that solves the task, or the cheapest of all if none does. */
export function oracle({ tasks }: FullTable): Trial[] {
  return tasks.map(({ cells }) =>
    expectedTrial(cells.toSorted((a, b) => b.solved - a.solved || a.usd - b.usd).slice(0, 1), 0),
  );
}
