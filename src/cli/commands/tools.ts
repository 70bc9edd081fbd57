import { type KnownTool, knownTools } from '../../setup/inventory/tools.js';
import { openForReading } from '../../store/database.js';
import { type Column, formatTable } from '../../system/text/table.js';
import { defineCommand } from '../command.js';
import { settingsFrom, TRUST_OPTION } from '../flags.js';
import { JSON_OPTION, print, printJson } from '../output.js';

const COLUMNS: Column<KnownTool>[] = [
  { title: 'TOOL', maxWidth: 50, cell: ({ id }) => id },
  { title: 'KNOWN FROM', cell: ({ source }) => source },
  { title: 'KIND', cell: ({ kind }) => kind },
  { title: 'PERMITTED', cell: ({ permitted }) => (permitted ? 'yes' : 'no') },
  { title: 'CAPABILITIES', cell: ({ capabilities }) => capabilities.join(', ') },
];

export default defineCommand({
  usage: ['[OPTIONS]'],
  options: (parser) => parser.options({ ...JSON_OPTION, ...TRUST_OPTION }),
  async run(flags) {
    const { settings, home } = await settingsFrom(flags);
    const tools = knownTools(settings, openForReading(home));
    if (flags.json) return printJson({ tools });
    return print(
      tools.length > 0 ? formatTable(COLUMNS, tools) : 'No tools yet. Set tools: in aac.yaml, or run an agent.',
    );
  },
});
