import { availableBridges } from '../../../runs/bridges.js';
import { chooseHarnesses, installTargetOf } from '../../../setup/install/install-target.js';
import { planInstall } from '../../../setup/install/plan-install.js';
import { SetupError } from '../../../system/setup-error.js';
import { defineCommand } from '../../command.js';
import { settingsFrom } from '../../flags.js';
import { readScope } from '../../scope.js';
import { INSTALL_OPTIONS, reviewHarnesses } from './review.js';

export default defineCommand({
  usage: ['[HARNESS...] [OPTIONS]'],
  words: { min: 0, max: Number.POSITIVE_INFINITY },
  options: (parser) =>
    parser
      .options(INSTALL_OPTIONS)
      .example('aac install --dry-run', 'See what would change for each harness that you use')
      .example('aac install claude --scope project', ''),
  async run(flags, { words }) {
    const target = installTargetOf(readScope(flags, 'user'), process.cwd(), process.env);
    const loaded = await settingsFrom(flags);
    const bridges = await availableBridges(loaded);
    const chosen = await chooseHarnesses(target, bridges, words);
    if (chosen.length === 0) {
      const names = bridges.filter(({ installer }) => installer).map(({ name }) => name);
      throw new SetupError(`found no harness on PATH or in your home; name one of ${names.join(', ')}`);
    }
    const plans = await Promise.all(chosen.map((bridge) => planInstall(target, bridge)));
    return reviewHarnesses(target, plans, flags, 'Installed. New sessions show in `aac status`.', loaded);
  },
});
