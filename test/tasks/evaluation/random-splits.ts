// How often one recommendation holds on other tasks: `npx tsx test/evaluation/random-splits.ts OUTCOMES.csv`
import { readFileSync } from 'node:fs';
import { seededRandom } from '../../../src/controller/learned/random.js';
import { formatPercent } from '../../../src/system/text/units.js';
import { singleModels } from '../../../src/tasks/evaluation/baselines.js';
import { cellOf, expectedTrial, meanTrial } from '../../../src/tasks/evaluation/trial.js';
import { recommendLadder } from '../../../src/tasks/learning/ladder/recommend.js';
import { parseOutcomes } from '../../../src/tasks/learning/outcomes/read-csv.js';
import { modelsIn, tableOf } from '../../../src/tasks/learning/outcomes/table.js';
import { formatPoints } from '../../../src/tasks/learning/rates.js';
import { mean, shuffled } from '../../../src/tasks/learning/statistics.js';

const [SPLITS, FALSE_PASS] = [200, 0.1];
const rows = parseOutcomes(readFileSync(process.argv[2], 'utf8'), process.argv[2]);
const models = modelsIn(rows);
const random = seededRandom(2);

for (const count of [1, 1 / 2, 1 / 4].map((share) => Math.ceil(models.length * share))) {
  const results = Array.from({ length: SPLITS }, () => {
    const table = tableOf(rows, shuffled(models, random).slice(0, count));
    const tasks = shuffled(table.tasks, random);
    const [fitted, heldOut] = [tasks.splice(0, tasks.length / 2), tasks];
    const { ladder } = recommendLadder({ ...table, tasks: fitted }, { falsePass: FALSE_PASS });
    const scoreOf = (rungs) =>
      meanTrial(
        heldOut.map((task) =>
          expectedTrial(
            rungs.map((rung) => cellOf(table, task, rung)),
            FALSE_PASS,
          ),
        ),
      );
    const own = scoreOf(ladder);
    return [table, { ...table, tasks: heldOut }].map((judged) => {
      const top = scoreOf([singleModels(judged).top.model]);
      return { change: own.solved - top.solved, saving: 1 - own.usd / top.usd };
    });
  });
  for (const [place, rival] of ['best on all tasks', 'best on the held-out half'].entries()) {
    const of = (read) => mean(results.map((pair) => Number(read(pair[place]))));
    const isWithin = ({ change }) => change >= -0.01;
    console.log(
      `${count} models, against the ${rival}: ${formatPoints(of((r) => r.change))} points,`,
      `saving ${formatPercent(of((r) => r.saving))}, within a point ${formatPercent(of(isWithin))},`,
      `and also saving 70% ${formatPercent(of((r) => isWithin(r) && r.saving >= 0.7))}`,
    );
  }
}
