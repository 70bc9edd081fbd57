import { writeFileSync } from 'node:fs';
import { dollars, share, wholeNumber } from '../../settings/quantities.js';
import { messageOf, SetupError } from '../../system/setup-error.js';
import { INPUT_LIMITS } from '../../system/text/input-limits.js';
import { readTextOrStdin } from '../../system/text/read-text.js';
import { describeOutcomes, describeTrajectories } from '../../tasks/evaluation/describe.js';
import { benchmarkOutcomes } from '../../tasks/evaluation/outcomes-benchmark.js';
import { plotOutcomes } from '../../tasks/evaluation/plot.js';
import { parseTrajectories } from '../../tasks/evaluation/read-trajectories.js';
import { SIMULATED_MODELS, simulateOutcomes } from '../../tasks/evaluation/simulate.js';
import { benchmarkTrajectories } from '../../tasks/evaluation/trajectories-benchmark.js';
import { parseOutcomes } from '../../tasks/learning/outcomes/read-csv.js';
import { modelsNamed, tableOf } from '../../tasks/learning/outcomes/table.js';
import { defineCommand } from '../command.js';
import { contextFrom, listFlag, ROUTING_OPTIONS, readFlag, TRUST_OPTION, textFlag } from '../flags.js';
import { JSON_OPTION, print, printJson } from '../output.js';

const DEFAULTS = { falsePass: '0,10%,25%,50%', tasks: 30, repeats: 20, seed: 1 };

const between = (least: number, most: number): typeof wholeNumber =>
  wholeNumber.refine((count) => count >= least && count <= most, `expected a number from ${least} to ${most}`);

export default defineCommand({
  usage: ['--outcomes CSV [OPTIONS]', '--trajectories FILE [OPTIONS]', '[--tasks N] [OPTIONS]'],
  options: (parser) =>
    parser
      .options({
        outcomes: textFlag('Measure ladders on a CSV with task_id, model, resolved and cost_usd'),
        trajectories: textFlag('Measure the loop rules on recorded runs, one JSON object a line'),
        tasks: textFlag(`Simulate this many tasks [default: ${DEFAULTS.tasks}]`),
        models: textFlag('Only these, cheapest first: A,B,C. The whole ladder and the learned policy are measured too'),
        policy: ROUTING_OPTIONS.policy,
        'false-pass': textFlag(`Shares of failures that the verifier wrongly passes [default: ${DEFAULTS.falsePass}]`),
        repeats: textFlag(`Cuts into folds, and orders for the learned policy [default: ${DEFAULTS.repeats}]`),
        seed: textFlag(`For all that is drawn by lot [default: ${DEFAULTS.seed}]`),
        'hourly-rate': textFlag("Dollars for an hour of aac's own time [default: runtime.hourly_rate_usd]"),
        svg: textFlag('Write a plot of cost against solve rate to this file'),
        ...JSON_OPTION,
        ...TRUST_OPTION,
      })
      .conflicts({
        outcomes: ['tasks'],
        trajectories: ['outcomes', 'tasks', 'models', 'false-pass', 'repeats', 'seed', 'hourly-rate', 'svg'],
      }),
  async run(flags) {
    const context = await contextFrom(flags, { stored: false });
    const { outcomes, trajectories } = flags;
    if (trajectories !== undefined) {
      const report = benchmarkTrajectories(
        context,
        parseTrajectories(await readTextOrStdin(trajectories, INPUT_LIMITS.trajectories), trajectories),
      );
      return flags.json ? printJson(report) : print(describeTrajectories(report));
    }
    const falsePasses = listFlag('--false-pass', flags.falsePass ?? DEFAULTS.falsePass).flatMap(
      (rate) => readFlag('--false-pass', share, rate) ?? [],
    );
    const seed = readFlag('--seed', wholeNumber, flags.seed) ?? DEFAULTS.seed;
    const repeats = readFlag('--repeats', between(1, 100), flags.repeats) ?? DEFAULTS.repeats;
    const hourlyRateUsd =
      readFlag('--hourly-rate', dollars, flags.hourlyRate) ?? context.settings.runtime.hourly_rate_usd;
    const simulated = outcomes === undefined;
    const rows = simulated
      ? simulateOutcomes(readFlag('--tasks', between(5, 2000), flags.tasks) ?? DEFAULTS.tasks, seed)
      : parseOutcomes(await readTextOrStdin(outcomes, INPUT_LIMITS.outcomes), outcomes);
    const usual = simulated ? SIMULATED_MODELS.map(({ model }) => model) : undefined;
    const ladder = flags.models === undefined ? usual : modelsNamed(rows, context.config.ladder);
    const options = { falsePasses, seed, repeats, hourlyRateUsd, simulated, isLadder: ladder !== undefined };
    const report = benchmarkOutcomes(context, tableOf(rows, ladder), options);
    if (flags.json) printJson(report);
    else print(describeOutcomes(report));
    return flags.svg === undefined ? undefined : writePlot(flags.svg, plotOutcomes(report));
  },
});

function writePlot(path: string, svg: string): undefined {
  try {
    writeFileSync(path, svg);
  } catch (error) {
    throw new SetupError(`cannot write the plot to ${path}: ${messageOf(error)}`);
  }
}
