import { validateStack } from '../../../setup/stack/validate.js';
import { validationText } from '../../../setup/stack/views.js';
import { defineCommand } from '../../command.js';
import { print, printJson } from '../../output.js';
import { STACK_OPTIONS, stackFrom } from './manifest-flags.js';

export default defineCommand({
  usage: ['[OPTIONS]'],
  options: (parser) => parser.options(STACK_OPTIONS).epilogue('It exits 1 when the manifest is not valid.'),
  async run(flags) {
    const validation = validateStack(...(await stackFrom(flags)));
    if (flags.json) printJson(validation);
    else print(validationText(validation));
    return validation.valid ? 0 : 1;
  },
});
