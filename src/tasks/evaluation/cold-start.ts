import { learnedPolicy } from '../../controller/learned/learned-policy.js';
import { planLadder } from '../../controller/learned/plan.js';
import { type Random, seededRandom } from '../../controller/learned/random.js';
import { type OutcomeRow, taskResult } from '../learning/outcomes/outcome.js';
import type { PastTask } from '../learning/policy/breakers.js';
import { buildMemory } from '../learning/policy/build-memory.js';
import { climb } from '../learning/policy/climb.js';
import { mean, shuffled, sum } from '../learning/statistics.js';
import type { Course } from './cross-validate.js';
import { cellOf, type FullTask, meanByTask, type Trial } from './trial.js';

const LAST_TASKS = 100;

export interface ColdStart {
  trials: Trial[];
  /** Over the last tasks of each order, the saving against the top model on the same tasks. */
  late: { tasks: number; saving: number };
  /** The share of tasks on which a breaker was open. */
  breaker_share: number;
}

interface Step {
  task: FullTask;
  trial: Trial;
  past: PastTask;
}

/** The learned policy meets the tasks in random orders, each time knowing nothing but the verdicts on its own attempts. */
export function coldStart(course: Course, top: string, orders: number, seed: number): ColdStart {
  const { table } = course;
  const random = seededRandom(seed);
  const runs = Array.from({ length: orders }, () => learn(course, shuffled(table.tasks, random), random));
  const late = runs.flatMap((steps) => steps.slice(-LAST_TASKS));
  const topUsd = sum(late.map(({ task }) => cellOf(table, task, top).usd));
  const inTableOrder = (steps: Step[]): Trial[] => {
    const trials = new Map(steps.map(({ task, trial }) => [task, trial]));
    return table.tasks.flatMap((task) => trials.get(task) ?? []);
  };
  return {
    trials: meanByTask(runs.map(inTableOrder)),
    late: {
      tasks: late.length / orders,
      saving: topUsd > 0 ? 1 - sum(late.map(({ trial }) => trial.usd)) / topUsd : 0,
    },
    breaker_share: mean(runs.flat().map(({ past }) => Number(past.breaker !== null))),
  };
}

function learn({ context, table, falsePass }: Course, order: FullTask[], random: Random): Step[] {
  const ladder = table.models;
  const { exploration } = context.settings.learning;
  const [outcomes, history]: [OutcomeRow[], PastTask[]] = [[], []];
  return order.map((task) => {
    const began = performance.now();
    const memory = buildMemory({ ladder, outcomes, history, exploration, seed: Math.floor(random() * 2 ** 32) });
    const rows: OutcomeRow[] = [];
    let solved = false;
    const attempt = (model: string): boolean => {
      const cell = cellOf(table, task, model);
      solved = random() < cell.solved;
      const resolved = solved || random() < falsePass;
      rows.push({ task_id: task.id, model, resolved, cost_usd: cell.usd });
      return resolved;
    };
    const { faulted } = climb(context, { policy: learnedPolicy, ladder, memory, attempt });
    const result = taskResult(rows);
    const exploration_usd = memory.breaker === null ? planLadder(memory).exploration_usd : 0;
    const past = { ladder, breaker: memory.breaker, had_error: faulted, exploration_usd, result };
    outcomes.push(...rows);
    history.push(past);
    return { task, past, trial: { solved: Number(solved), usd: result.usd, overheadMs: performance.now() - began } };
  });
}
