import { type InstalledAdapter, loadAdapters } from '../../../settings/adapters/load.js';
import { dataFolder } from '../../../settings/home.js';
import { type Column, formatTable } from '../../../system/text/table.js';
import { defineCommand } from '../../command.js';
import { JSON_OPTION, print, printJson } from '../../output.js';

const COLUMNS: Column<InstalledAdapter>[] = [
  { title: 'NAME', cell: ({ name }) => name },
  { title: 'SOURCE', cell: ({ source }) => source ?? 'unknown' },
  { title: 'STATE', cell: ({ problem }) => (problem === undefined ? 'works' : `broken: ${problem}`) },
];

export default defineCommand({
  usage: ['[OPTIONS]'],
  options: (parser) => parser.options(JSON_OPTION),
  async run(flags) {
    const installed = await loadAdapters(dataFolder(process.env));
    if (flags.json) return printJson({ adapters: installed.map(toJson) });
    if (installed.length > 0) return print(formatTable(COLUMNS, installed));
    return print('No third-party bridge is installed. `aac adapters` lists those that ship with aac.');
  },
});

function toJson({ name, source, adapter, problem }: InstalledAdapter): object {
  return { name, source, api: adapter?.api ?? null, problem: problem ?? null };
}
