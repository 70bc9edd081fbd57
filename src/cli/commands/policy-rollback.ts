import { describeChange } from '../../tasks/learning/policy/describe.js';
import { rollBack } from '../../tasks/learning/policy/promotion.js';
import { defineCommand } from '../command.js';
import { contextFrom, TRUST_OPTION } from '../flags.js';
import { JSON_OPTION, print, printJson } from '../output.js';

export default defineCommand({
  usage: ['[OPTIONS]'],
  options: (parser) => parser.options({ ...JSON_OPTION, ...TRUST_OPTION }),
  async run(flags) {
    const change = rollBack(await contextFrom(flags, { stored: false }));
    return flags.json ? printJson(change) : print(describeChange(change));
  },
});
