import { valueAt } from '../../../protocol/json.js';
import { grantTrust, isTrusted, keysNeedingTrust, revokeTrust } from '../../settings/trust.js';
import { redact } from '../../system/redaction/redact.js';
import { SetupError } from '../../system/setup-error.js';
import { plainLine } from '../../system/text/plain-text.js';
import { defineCommand } from '../command.js';
import { settingsFrom } from '../flags.js';
import { JSON_OPTION, print, printJson } from '../output.js';

export default defineCommand({
  usage: ['[OPTIONS]'],
  options: (parser) =>
    parser
      .options({
        show: { type: 'boolean', describe: 'Only show what would be trusted, and the digest for --trust' },
        revoke: { type: 'boolean', describe: 'Take the trust back' },
        ...JSON_OPTION,
      })
      .conflicts('show', 'revoke')
      .epilogue('Trust holds for this content in this place. Any edit of the file ends it.'),
  async run(flags) {
    const { home, project, user } = await settingsFrom({});
    if (project === undefined) throw new SetupError('there is no aac.yaml in this project');
    if (flags.revoke) revokeTrust(home, project);
    else if (!flags.show) grantTrust(home, project);

    const { path, digest, written } = project;
    const keys = keysNeedingTrust(project, user?.parsed);
    const trusted = isTrusted(home, project);
    if (flags.json) return printJson({ path, digest, trusted, keys });
    print(`${path} is ${trusted ? 'trusted' : 'not trusted'}. Its digest, for --trust, is ${digest}`);
    if (keys.length === 0) return print('Nothing in it needs trust.');
    const lines = keys.map((key) => `  ${key}: ${plainLine(redact(JSON.stringify(valueAt(written, key.split('.')))))}`);
    return print(['These keys need it:', ...lines].join('\n'));
  },
});
