import { describeExperience } from '../../../store/experience/describe.js';
import { exportExperience } from '../../../store/experience/exchange.js';
import { findExperience, toListed } from '../../../store/experience/queries.js';
import { SetupError } from '../../../system/setup-error.js';
import { plainText } from '../../../system/text/plain-text.js';
import { defineCommand } from '../../command.js';
import { JSON_OPTION, print, printJson } from '../../output.js';
import { openExperience } from './scope.js';

export default defineCommand({
  usage: ['ID [OPTIONS]'],
  words: { min: 1, max: 1 },
  options: (parser) =>
    parser
      .options({ patch: { type: 'boolean', describe: 'Print only the patch, for `git apply`' }, ...JSON_OPTION })
      .example('aac experience show 3f2a --patch | git apply', ''),
  async run(flags, { words: [name = ''] }) {
    if (flags.json && flags.patch) throw new SetupError('give --json or --patch, not both');
    const experience = findExperience(openExperience(), name);
    if (flags.json) return printJson({ ...toListed(experience), ...exportExperience(experience) });
    if (!flags.patch) return print(describeExperience(experience));
    const { patch } = experience;
    if (patch === null) throw new SetupError(`the experience ${name} has no patch`);
    return void process.stdout.write(process.stdout.isTTY ? plainText(patch.toString()) : patch);
  },
});
