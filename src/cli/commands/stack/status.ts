import { stackStatus } from '../../../setup/stack/status.js';
import { statusText } from '../../../setup/stack/views.js';
import { defineCommand } from '../../command.js';
import { JSON_OPTION, print, printJson } from '../../output.js';
import { placeFrom } from './manifest-flags.js';

export default defineCommand({
  usage: ['[OPTIONS]'],
  options: (parser) => parser.options(JSON_OPTION),
  async run(flags) {
    const harnesses = stackStatus(placeFrom({}));
    return flags.json ? printJson({ harnesses }) : print(statusText(harnesses));
  },
});
