import { join, resolve } from 'node:path';
import type { EditFlags, EditQuestion } from '../../protocol/bridge.js';
import { parseObject } from '../../protocol/json.js';
import { deniedUnless, hasFiles } from '../kit/edit-permission.js';
import { readHarnessSettings } from '../kit/harness-settings.js';
import { readCommand } from './command.js';
import { placesOf } from './settings.js';

/** Cline approves every tool unless the user has switched that off. Without a terminal, it then denies them. */
export function flagsToEdit(host: EditQuestion): EditFlags {
  const { command, cwd, env } = host;
  const line = readCommand(command);
  if (line.isWrapper || line.has('--yolo', '-y')) return undefined;
  const { home, data } = placesOf(host);
  const file = resolve(cwd, env.CLINE_GLOBAL_SETTINGS_PATH || join(data, 'settings', 'global-settings.json'));
  const approves = line.value('--auto-approve') ?? readHarnessSettings(file, parseObject)?.toolAutoApprove;
  if (String(approves).toLowerCase() !== 'false') return undefined;
  const plugins = [home, join(cwd, '.cline')].map((folder) => hasFiles(join(folder, 'plugins')));
  return deniedUnless(['--auto-approve', 'true'], plugins);
}
