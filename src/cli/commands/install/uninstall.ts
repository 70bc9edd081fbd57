import { availableBridges } from '../../../runs/bridges.js';
import { checkNames, installTargetOf } from '../../../setup/install/install-target.js';
import { installedHarnesses, planUninstall } from '../../../setup/install/plan-install.js';
import { defineCommand } from '../../command.js';
import { settingsFrom } from '../../flags.js';
import { readScope } from '../../scope.js';
import { INSTALL_OPTIONS, reviewHarnesses } from './review.js';

export default defineCommand({
  usage: ['[HARNESS...] [OPTIONS]'],
  words: { min: 0, max: Number.POSITIVE_INFINITY },
  options: (parser) => parser.options(INSTALL_OPTIONS),
  async run(flags, { words }) {
    const target = installTargetOf(readScope(flags, 'user'), process.cwd(), process.env);
    const installed = installedHarnesses(target);
    const others = words.filter((name) => !installed.includes(name));
    if (others.length > 0) checkNames(await availableBridges(await settingsFrom(flags)), others);
    const chosen = installed.filter((name) => words.length === 0 || words.includes(name));
    return reviewHarnesses(
      target,
      chosen.map((name) => planUninstall(target, name)),
      flags,
      'Uninstalled.',
    );
  },
});
