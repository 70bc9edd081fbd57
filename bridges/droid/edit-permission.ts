import { join } from 'node:path';
import type { EditFlags, EditQuestion } from '../../protocol/bridge.js';
import { deniedUnless } from '../kit/edit-permission.js';
import { ancestorsOf } from '../kit/harness-settings.js';
import { readCommand } from './command.js';
import { factoryFolder, readSettings, runSettingsFile } from './settings.js';

const FILES = ['settings.json', 'settings.local.json', 'hooks.json', join('hooks', 'hooks.json')];
/** Settings that might allow what the command line does not. */
const MAY_ALLOW = /PreToolUse|autonomy|allowlist|enabledPlugins/i;

/** `droid exec` only reads, unless it is given a level of autonomy. */
export function flagsToEdit(host: EditQuestion): EditFlags {
  const line = readCommand(host.command);
  if (line.isWrapper || line.has('--auto', '--skip-permissions-unsafe', '--mission')) return undefined;
  const folders = [factoryFolder(host.env), ...ancestorsOf(host.cwd).map((folder) => join(folder, '.factory'))];
  const files = [runSettingsFile(host), ...folders.flatMap((folder) => FILES.map((name) => join(folder, name)))];
  const mayAllow = files.some((file) => MAY_ALLOW.test(JSON.stringify(readSettings(file) ?? {})));
  return deniedUnless(['--auto', 'low'], [mayAllow, line.has('--cwd')]);
}
