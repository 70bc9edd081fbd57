import { withheldNotice } from '../../settings/withheld.js';
import { describeChange, describeStatus } from '../../tasks/learning/policy/describe.js';
import { promote } from '../../tasks/learning/policy/promotion.js';
import { defineCommand } from '../command.js';
import { contextFrom, TRUST_OPTION } from '../flags.js';
import { JSON_OPTION, note, print, printJson } from '../output.js';

export default defineCommand({
  usage: ['[OPTIONS]'],
  options: (parser) =>
    parser.options({ ...JSON_OPTION, ...TRUST_OPTION }).epilogue('It exits 1 when the evidence is not enough.'),
  async run(flags) {
    const context = await contextFrom(flags, { stored: false });
    const notice = withheldNotice(context);
    if (notice) note(`warning: ${notice}`);
    const { status, change } = await promote(context);
    if (flags.json) printJson({ promoted: change !== undefined, candidate: status.candidate, shadow: status.shadow });
    else print(change ? describeChange(change) : describeStatus(status));
    return change ? 0 : 1;
  },
});
