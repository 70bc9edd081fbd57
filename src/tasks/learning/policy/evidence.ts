import type { Settings } from '../../../settings/schema.js';
import { completeTasks } from '../ladder/complete.js';
import { fitDifficulty } from '../ladder/difficulty.js';
import { MIN_RESULTS } from '../ladder/recommend.js';
import { type Cell, resultsOfModel, tableOf } from '../outcomes/table.js';
import { mean, normalQuantile, sum, variance } from '../statistics.js';
import type { ProjectRecord } from './project-record.js';
import { isSamePolicy, type PolicyId } from './records.js';

/** The standard deviation of a guessed attempt: of its result at worst, and of its cost as a share. */
const GUESS_SPREAD = { solved: 0.5, usd: 0.6 };

export type Obstacle = 'too_few_tasks' | 'candidate_failed' | 'untried_rungs' | 'may_solve_fewer' | 'may_cost_more';

interface Figures {
  solve_rate: number;
  cost_usd: number;
}

export interface ShadowEvidence {
  tasks: number;
  confidence: number;
  margin: number;
  min_tasks: number;
  /** What the active policy did, for one task. */
  achieved: Figures | null;
  /** What the candidate might have done on the same tasks. Nothing of it was run. */
  projected: Figures | null;
  /** The candidate less the active policy, at worst, at that confidence. */
  worst_case: Figures | null;
  /** Why it cannot be promoted. */
  obstacles: Obstacle[];
}

interface Projection {
  solved: number;
  usd: number;
  /** The part that is guessed, with how many results each guess rests on. */
  guesses: { reached: number; solved: number; usd: number; results: number }[];
}

/** A one-sided, paired test that the candidate is no worse than the active policy, in solve rate and in cost. */
export function shadowEvidence(
  record: ProjectRecord,
  { active, candidate }: Record<'active' | 'candidate', PolicyId>,
  { confidence, margin, min_tasks }: Settings['learning'],
): ShadowEvidence {
  const shadowed = record.history.filter(
    (task) => task.shadow && isSamePolicy(task.shadow.policy, candidate) && isSamePolicy(task.active, active),
  );
  const project = projectorFor(record);
  const pairs = shadowed.flatMap(({ task, shadow, result }) =>
    result && shadow?.rungs ? { actual: result, projection: project(task, shadow.rungs) } : [],
  );
  const known = pairs.flatMap(({ actual, projection }) => (projection ? { actual, projection } : []));
  const obstacles: Obstacle[] = [];
  if (known.length < Math.max(1, min_tasks)) obstacles.push('too_few_tasks');
  if (shadowed.some(({ shadow }) => shadow?.rungs === null)) obstacles.push('candidate_failed');
  if (known.length < pairs.length) obstacles.push('untried_rungs');
  const terms = { tasks: known.length, confidence, margin, min_tasks };
  if (known.length === 0) return { ...terms, achieved: null, projected: null, worst_case: null, obstacles };

  const achieved = figuresOf(known.map(({ actual }) => actual));
  const projected = figuresOf(known.map(({ projection }) => projection));
  const z = normalQuantile(confidence);
  const worst_case = {
    solve_rate: projected.solve_rate - achieved.solve_rate - z * errorOf(known, 'solved'),
    cost_usd: projected.cost_usd - achieved.cost_usd + z * errorOf(known, 'usd'),
  };
  if (worst_case.solve_rate < -margin) obstacles.push('may_solve_fewer');
  if (worst_case.cost_usd > margin * achieved.cost_usd) obstacles.push('may_cost_more');
  return { ...terms, achieved, projected, worst_case, obstacles };
}

/** A rung that really ran keeps its result; another is guessed from its record, and without one there is no projection. */
function projectorFor({ outcomes }: ProjectRecord): (task: string, rungs: string[]) => Projection | undefined {
  const table = tableOf(outcomes);
  const completed = completeTasks(table, fitDifficulty(table));
  const places = new Map(table.tasks.map(({ id }, place) => [id, place]));
  const resultCounts = table.models.map((_, model) => resultsOfModel(table, model).length);
  return (task, rungs) => {
    const place = places.get(task) ?? -1;
    const versions = completed[place] ?? [];
    const projection: Projection = { solved: 0, usd: 0, guesses: [] };
    let reaching = versions.map(() => 1 / versions.length);
    for (const model of rungs.map((rung) => table.models.indexOf(rung))) {
      const reached = sum(reaching);
      if (reached === 0) break;
      const total = (field: keyof Cell): number =>
        sum(reaching.map((share, version) => share * (versions[version]?.[model]?.[field] ?? 0)));
      const [solved, usd, results] = [total('solved'), total('usd'), resultCounts[model] ?? 0];
      if (table.tasks[place]?.cells[model] === undefined) {
        if (results < MIN_RESULTS) return undefined;
        projection.guesses.push({ reached, solved, usd, results });
      }
      projection.solved += solved;
      projection.usd += usd;
      reaching = reaching.map((share, version) => share * (1 - (versions[version]?.[model]?.solved ?? 0)));
    }
    return projection;
  };
}

type Result = { solved: boolean | number; usd: number };

function figuresOf(results: Result[]): Figures {
  return {
    solve_rate: mean(results.map(({ solved }) => Number(solved))),
    cost_usd: mean(results.map(({ usd }) => usd)),
  };
}

/** Tasks differ, each guess may be off, and all guesses for one rung may be off together. */
function errorOf(pairs: { actual: Result; projection: Projection }[], field: keyof Result): number {
  const count = pairs.length;
  const differences = pairs.map(({ actual, projection }) => projection[field] - Number(actual[field]));
  const guesses = pairs.flatMap(({ projection }) => projection.guesses);
  const spreads = guesses.map((guess) => GUESS_SPREAD[field] * (field === 'usd' ? guess.usd : guess.reached));
  const apart = sum(spreads.map((spread) => spread ** 2)) / count;
  const together = sum(spreads.map((spread, at) => spread / Math.sqrt(guesses[at]?.results ?? 1))) / count;
  // One imagined lost task keeps a short, spotless record from looking certain.
  const imagined = field === 'solved' ? 1 / count : 0;
  return Math.sqrt((variance(differences) + apart + imagined) / count + together ** 2);
}
