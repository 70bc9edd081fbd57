import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createContext } from '../../runs/context.js';
import { limitsInForce, limitsText } from '../../settings/limits-in-force.js';
import { SETTINGS_FILE } from '../../settings/load.js';
import { checkSettings } from '../../setup/doctor/check-settings.js';
import { findStartingPoints, starterSettings } from '../../setup/doctor/starter-settings.js';
import { knownModels } from '../../setup/inventory/models.js';
import { openForReading } from '../../store/database.js';
import { codeOf, SetupError } from '../../system/setup-error.js';
import { plainLine } from '../../system/text/plain-text.js';
import { editDenial } from '../../tasks/ladder/may-edit.js';
import { resolveLadder } from '../../tasks/ladder/rungs.js';
import { defineCommand } from '../command.js';
import { listFlag, textFlag } from '../flags.js';
import { JSON_OPTION, note, print, printJson } from '../output.js';
import { readScope, scopeOptions } from '../scope.js';

const USER_REACH = 'Its limits will hold in all projects.';
const NEXT = 'Next, `aac trust` lets the file run its commands, and `aac run "GOAL"` starts a task.';
const PROJECT_REACH =
  'Its limits, a daily cap too, will hold only in this project. `aac init --user` writes the file for all projects.';

export default defineCommand({
  usage: ['[OPTIONS]'],
  options: (parser) =>
    parser.options({
      agent: textFlag('The harness that does the work [default: the one that is installed]'),
      models: textFlag("The ladder, cheapest first: A,B,C [default: the harness's small and large model]"),
      ...scopeOptions('project', 'Write the file for all your projects, in the data folder, or for this one'),
      'dry-run': { type: 'boolean', default: false, describe: 'Print the file instead' },
      ...JSON_OPTION,
    }),
  async run(flags) {
    const place = { cwd: process.cwd(), env: process.env };
    const context = await createContext((await checkSettings(place)).loaded, place);
    const project = readScope(flags, 'project') === 'project' ? place.cwd : undefined;
    const path = join(project ?? context.home, SETTINGS_FILE);
    const known = knownModels(context, openForReading(context.home));
    const models = flags.models === undefined ? undefined : listFlag('--models', flags.models);
    const found = findStartingPoints(context, known, { project, agent: flags.agent, models });
    const [agent] = found.agents;
    const ladder = agent === undefined ? [] : resolveLadder(context, agent, found.models, []);
    const text = starterSettings(found);
    if (!flags.dryRun) create(path, text);

    const { loaded } = await checkSettings(place);
    const denial = await editDenial(context, ladder);
    if (denial) note(`warning: ${denial.message}`);
    if (flags.json) return printJson({ path, written: !flags.dryRun, ...found, text, limits: limitsInForce(loaded) });
    if (flags.dryRun) return print(text.trimEnd());
    print([`Wrote ${plainLine(path)}:`, ...found.reasons.map((reason) => `- ${plainLine(reason)}`), ''].join('\n'));
    print(`${project === undefined ? USER_REACH : PROJECT_REACH}\n${limitsText(loaded)}`);
    if (found.verify !== undefined) print(NEXT);
    return undefined;
  },
});

function create(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(path, text, { flag: 'wx' });
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
    throw new SetupError(`${path} exists and is left as it is; \`aac init --dry-run\` prints a new one`);
  }
}
