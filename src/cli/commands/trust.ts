import { valueAt } from '../../../protocol/json.js';
import type { SettingsFile } from '../../settings/settings-file.js';
import { grantTrust, isTrusted, keysNeedingTrust, revokeTrust } from '../../settings/trust.js';
import { ask } from '../../setup/changes/consent.js';
import { redact } from '../../system/redaction/redact.js';
import { SetupError } from '../../system/setup-error.js';
import { plainLine } from '../../system/text/plain-text.js';
import { defineCommand } from '../command.js';
import { settingsFrom } from '../flags.js';
import { JSON_OPTION, print, printJson } from '../output.js';

const EXIT_DECLINED = 1;

export default defineCommand({
  usage: ['[OPTIONS]'],
  options: (parser) =>
    parser
      .options({
        show: { type: 'boolean', describe: 'Only show what would be trusted, and the digest for --trust' },
        revoke: { type: 'boolean', describe: 'Take the trust back' },
        yes: { type: 'boolean', describe: 'Trust it without asking' },
        ...JSON_OPTION,
      })
      .conflicts('show', 'revoke')
      .epilogue(
        'On a terminal it asks first. Trust holds for this content in this place. Any edit of the file ends it.',
      ),
  async run(flags) {
    const { home, project, user } = await settingsFrom({});
    if (project === undefined) throw new SetupError('there is no aac.yaml in this project');
    const keys = keysNeedingTrust(project, user?.parsed);
    const grants = !flags.revoke && !flags.show;
    const canAsk = !flags.yes && !flags.json && process.stdin.isTTY && (process.stdout.isTTY || process.stderr.isTTY);
    const asks = grants && canAsk && keys.length > 0 && !isTrusted(home, project);
    const isDeclined = asks && !(await isApproved(project, keys));
    if (flags.revoke) revokeTrust(home, project);
    else if (grants && !isDeclined) grantTrust(home, project);

    const { path, digest } = project;
    const trusted = isTrusted(home, project);
    if (flags.json) return printJson({ path, digest, trusted, keys });
    print(`${plainLine(path)} is ${trusted ? 'trusted' : 'not trusted'}. Its digest, for --trust, is ${digest}`);
    if (asks) return isDeclined ? EXIT_DECLINED : 0;
    return print(
      keys.length === 0 ? 'Nothing in it needs trust.' : `These keys need it:\n${redact(listing(project, keys))}`,
    );
  },
});

/** Nothing is masked here, since what looks like a secret may be a part of a command. */
async function isApproved(project: SettingsFile, keys: readonly string[]): Promise<boolean> {
  const stdout = process.stdout.isTTY ? process.stdout : process.stderr;
  const intro = `With your trust, ${plainLine(project.path)} may run these commands and change these settings:`;
  stdout.write(`${intro}\n${listing(project, keys)}\n`);
  return /^y(?:es)?$/.test(await ask('Trust it? [y/N] ', { stdin: process.stdin, stdout }));
}

/** Control characters are spelled out, since removing an escape sequence would hide the text inside it. */
function listing({ written }: SettingsFile, keys: readonly string[]): string {
  const spelled = (character: string): string => `\\u{${character.codePointAt(0)?.toString(16)}}`;
  const shown = (key: string): string => JSON.stringify(valueAt(written, key.split('.'))).replace(/\p{C}/gu, spelled);
  return keys.map((key) => `  ${key}: ${plainLine(shown(key))}`).join('\n');
}
