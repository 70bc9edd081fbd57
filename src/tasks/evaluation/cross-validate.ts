import { seededRandom } from '../../controller/learned/random.js';
import type { Policy } from '../../controller/policy.js';
import type { RunContext } from '../../runs/context.js';
import { SetupError } from '../../system/setup-error.js';
import { plainLine } from '../../system/text/plain-text.js';
import { type Goal, type Recommendation, recommenderFor } from '../learning/ladder/recommend.js';
import { climb } from '../learning/policy/climb.js';
import { shuffled } from '../learning/statistics.js';
import { cellOf, expectedTrial, type FullTable, type FullTask, meanByTask, type Trial } from './trial.js';

export const FOLDS = 5;

/** One cut of the tasks into folds: for each task, a recommender that has not seen it. */
export type Split = Map<FullTask, (goal: Goal) => Recommendation>;

export function splitsOf(table: FullTable, repeats: number, seed: number): Split[] {
  const random = seededRandom(seed);
  return Array.from({ length: repeats }, () => {
    const order = shuffled(table.tasks, random);
    const recommenders = Array.from({ length: FOLDS }, (_, fold) =>
      recommenderFor({ ...table, tasks: order.filter((_, place) => place % FOLDS !== fold) }),
    );
    return new Map(
      recommenders.flatMap((fitted, fold) =>
        order.filter((_, at) => at % FOLDS === fold).map((task) => [task, fitted] as const),
      ),
    );
  });
}

export interface Course {
  context: RunContext;
  table: FullTable;
  falsePass: number;
}

/** Each task on the ladder that `aac ladder` recommends from other tasks. It also gives the ladder of each fold. */
export function crossValidate(
  course: Course,
  policy: Policy,
  splits: Split[],
): { trials: Trial[]; ladders: string[][] } {
  const ladders = new Map<unknown, string[]>();
  const repeats = splits.map((split) =>
    course.table.tasks.map((task) => {
      const recommend = split.get(task);
      const ladder = ladders.get(recommend) ?? recommend?.({ falsePass: course.falsePass }).ladder ?? [];
      ladders.set(recommend, ladder);
      return tryLadder(course, policy, ladder, task);
    }),
  );
  return { trials: meanByTask(repeats), ladders: [...ladders.values()] };
}

/** The controller climbs past every true failure. False passes only cut that path short, so they need no lots. */
export function tryLadder(
  { context, table, falsePass }: Course,
  policy: Policy,
  ladder: string[],
  task: FullTask,
): Trial {
  const attempt = (rung: string): boolean => cellOf(table, task, rung).solved === 1;
  const { rungs, overheadMs, faulted } = climb(context, { policy, ladder, attempt });
  if (faulted)
    throw new SetupError(`the policy ${policy.name} gave no usable answer on the task ${plainLine(task.id)}`);
  return expectedTrial(
    rungs.map((rung) => cellOf(table, task, rung)),
    falsePass,
    overheadMs,
  );
}
