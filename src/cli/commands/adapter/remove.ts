import { removeAdapter } from '../../../settings/adapters/install.js';
import { dataFolder } from '../../../settings/home.js';
import { plainLine } from '../../../system/text/plain-text.js';
import { defineCommand } from '../../command.js';
import { JSON_OPTION, print, printJson } from '../../output.js';

export default defineCommand({
  usage: ['NAME [OPTIONS]'],
  words: { min: 1, max: 1 },
  options: (parser) => parser.options(JSON_OPTION),
  async run(flags, { words: [name = ''] }) {
    removeAdapter(dataFolder(process.env), name);
    return flags.json ? printJson({ removed: name }) : print(plainLine(`Removed ${name}`));
  },
});
