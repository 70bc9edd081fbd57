import { diffStack } from '../../../setup/stack/diff.js';
import { diffText } from '../../../setup/stack/views.js';
import { defineCommand } from '../../command.js';
import { print, printJson } from '../../output.js';
import { STACK_OPTIONS, stackFrom } from './manifest-flags.js';

export default defineCommand({
  usage: ['[OPTIONS]'],
  options: (parser) =>
    parser.options({ ...STACK_OPTIONS, 'exit-code': { type: 'boolean', describe: 'Exit 1 when they differ' } }),
  async run(flags) {
    const diff = diffStack(...(await stackFrom(flags)));
    if (flags.json) printJson(diff);
    else print(diffText(diff));
    return flags.exitCode && !diff.in_step ? 1 : 0;
  },
});
