import { SHIPPED_BRIDGES } from '../../../runs/bridges.js';
import { installAdapter } from '../../../settings/adapters/install.js';
import { dataFolder } from '../../../settings/home.js';
import { plainLine } from '../../../system/text/plain-text.js';
import { defineCommand } from '../../command.js';
import { JSON_OPTION, note, print, printJson } from '../../output.js';

export default defineCommand({
  usage: ['PATH [OPTIONS]', 'PACKAGE [OPTIONS]'],
  words: { min: 1, max: 1 },
  options: (parser) =>
    parser.options(JSON_OPTION).epilog('A bridge is code that runs with your rights, now and in every run.'),
  async run(flags, { words: [source = ''] }) {
    const reserved = SHIPPED_BRIDGES.map(({ name }) => name);
    const installed = await installAdapter(source, { home: dataFolder(process.env), cwd: process.cwd(), reserved });
    if (flags.json) return printJson(installed);
    for (const warning of installed.warnings) note(plainLine(warning));
    return print(
      plainLine(`${installed.replaced ? 'Replaced' : 'Installed'} ${installed.name}, from ${installed.source}`),
    );
  },
});
