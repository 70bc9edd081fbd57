import { withheldNotice } from '../../settings/withheld.js';
import { plainLine } from '../../system/text/plain-text.js';
import { describeStatus } from '../../tasks/learning/policy/describe.js';
import { policyStatus } from '../../tasks/learning/policy/promotion.js';
import { defineCommand } from '../command.js';
import { contextFrom, TRUST_OPTION } from '../flags.js';
import { JSON_OPTION, note, print, printJson } from '../output.js';

export default defineCommand({
  usage: ['[OPTIONS]'],
  options: (parser) => parser.options({ ...JSON_OPTION, ...TRUST_OPTION }),
  async run(flags) {
    const context = await contextFrom(flags, { stored: false });
    const { warnings, ...status } = await policyStatus(context);
    for (const warning of [withheldNotice(context) ?? [], warnings].flat()) note(`warning: ${plainLine(warning)}`);
    if (flags.json) return printJson({ ...status, candidate: status.candidate ?? null });
    return print(describeStatus({ ...status, warnings }));
  },
});
