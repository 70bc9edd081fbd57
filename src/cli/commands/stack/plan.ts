import { writeFileSync } from 'node:fs';
import { planStack } from '../../../setup/stack/plan.js';
import { planText } from '../../../setup/stack/views.js';
import { defineCommand } from '../../command.js';
import { textFlag } from '../../flags.js';
import { print, printJson } from '../../output.js';
import { STACK_OPTIONS, stackFrom } from './manifest-flags.js';

export default defineCommand({
  usage: ['[OPTIONS]'],
  options: (parser) => parser.options({ ...STACK_OPTIONS, out: textFlag('Save the plan in this file, for review') }),
  async run(flags) {
    const { document } = planStack(...(await stackFrom(flags)));
    if (flags.out) writeFileSync(flags.out, `${JSON.stringify(document, null, 2)}\n`);
    if (flags.json) return printJson(document);
    if (document.operations.length === 0) return print('Nothing to change.');
    return print(`${planText(document)}\n\nTo go ahead: aac stack apply --approve ${document.digest}`);
  },
});
