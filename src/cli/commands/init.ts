import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { availableBridges } from '../../runs/bridges.js';
import { dataFolder } from '../../settings/home.js';
import { limitsInForce, limitsText } from '../../settings/limits-in-force.js';
import { SETTINGS_FILE } from '../../settings/load.js';
import { settingsSchema } from '../../settings/schema.js';
import { checkSettings } from '../../setup/doctor/check-settings.js';
import { findStartingPoints, starterSettings } from '../../setup/doctor/starter-settings.js';
import { knownModels } from '../../setup/inventory/models.js';
import { openForReading } from '../../store/database.js';
import { codeOf, SetupError } from '../../system/setup-error.js';
import { plainLine } from '../../system/text/plain-text.js';
import { defineCommand } from '../command.js';
import { JSON_OPTION, print, printJson } from '../output.js';

const USER_REACH = 'Its limits will hold in all projects.';
const PROJECT_REACH =
  'Its limits, a daily cap too, will hold only in this project. `aac init --user` writes the file for all projects.';

export default defineCommand({
  usage: ['[OPTIONS]'],
  options: (parser) =>
    parser.options({
      user: { type: 'boolean', default: false, describe: 'Write your own file, in the data folder, for all projects' },
      'dry-run': { type: 'boolean', default: false, describe: 'Print the file instead' },
      ...JSON_OPTION,
    }),
  async run(flags) {
    const { env } = process;
    const [home, settings] = [dataFolder(env), settingsSchema.parse({})];
    const project = flags.user ? undefined : process.cwd();
    const path = join(project ?? home, SETTINGS_FILE);
    const bridges = await availableBridges({ settings, home, withheld: [] });
    const found = findStartingPoints(bridges, knownModels({ settings, home }, openForReading(home)), { project, env });
    const text = starterSettings(found);
    if (!flags.dryRun) create(path, text);
    const { loaded } = await checkSettings({ cwd: process.cwd(), env });
    if (flags.json) return printJson({ path, written: !flags.dryRun, ...found, text, limits: limitsInForce(loaded) });
    if (flags.dryRun) return print(text.trimEnd());
    const trust = found.verify === undefined ? '' : ` To let \`aac run\` use \`${found.verify}\`, run \`aac trust\`.`;
    print(plainLine(`Wrote ${path}. Its models and limits are comments until you choose them.${trust}`));
    return print(`${flags.user ? USER_REACH : PROJECT_REACH}\n${limitsText(loaded)}`);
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
