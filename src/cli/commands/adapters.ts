import { LEVERS, type Lever } from '../../../protocol/capabilities.js';
import { availableBridges, SHIPPED_BRIDGES } from '../../runs/bridges.js';
import { installedNames } from '../../settings/adapters/folder.js';
import { findHarnesses, type HarnessState } from '../../setup/inventory/harnesses.js';
import { type Column, formatTable } from '../../system/text/table.js';
import { defineCommand } from '../command.js';
import { settingsFrom, TRUST_OPTION } from '../flags.js';
import { JSON_OPTION, print, printJson } from '../output.js';

const COLUMNS: Column<HarnessState & { origin: string; lacks: Lever[] }>[] = [
  { title: 'BRIDGE', cell: ({ name }) => name },
  { title: 'ORIGIN', cell: ({ origin }) => origin },
  {
    title: 'VERSION',
    cell: ({ executable, path, version }) => version ?? (path ? 'unknown' : executable ? 'not installed' : '-'),
  },
  { title: 'LEVERS', cell: ({ levers }) => levers.join(', ') || '-' },
  { title: 'LACKS', cell: ({ lacks }) => lacks.join(', ') || '-' },
];

export default defineCommand({
  usage: ['[OPTIONS]'],
  options: (parser) => parser.options({ ...JSON_OPTION, ...TRUST_OPTION }),
  async run(flags) {
    const loaded = await settingsFrom(flags);
    const added = installedNames(loaded.home);
    const originOf = (name: string): string => {
      if (added.includes(name)) return 'third-party';
      return SHIPPED_BRIDGES.some((bridge) => bridge.name === name) ? 'aac' : 'settings';
    };
    const harnesses = await findHarnesses(await availableBridges(loaded), process.env);
    const adapters = harnesses.map((harness) => ({
      ...harness,
      origin: originOf(harness.name),
      lacks: lacksOf(harness),
    }));
    if (flags.json) return printJson({ adapters });
    return print(
      `${formatTable(COLUMNS, adapters)}\n\nThe levers are those that --steer reaches on the tested versions.`,
    );
  },
});

/** `follow` is another way of being steered, so no harness is the worse for not having it. */
function lacksOf({ levers }: HarnessState): Lever[] {
  return LEVERS.filter((lever) => lever !== 'follow' && !levers.includes(lever));
}
