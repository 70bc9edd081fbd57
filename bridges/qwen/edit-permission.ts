import { homedir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import type { EditFlags, EditQuestion } from '../../protocol/bridge.js';
import { valueAt } from '../../protocol/json.js';
import { deniedUnless, hasFiles } from '../kit/edit-permission.js';
import { readHarnessSettings } from '../kit/harness-settings.js';
import { readCommand } from './command.js';

/** Headless, these offer the model no tool that writes. */
const ASKING_MODES: unknown[] = [undefined, 'default', 'plan', 'auto'];

export function flagsToEdit({ command, cwd, env }: EditQuestion): EditFlags {
  const line = readCommand(command);
  const folders = [join(cwd, '.qwen'), env.QWEN_HOME || join(env.HOME || homedir(), '.qwen')];
  const layers = folders.map((folder) => readHarnessSettings(join(folder, 'settings.json'), parse));
  const all = (name: string): unknown[] => layers.flatMap((layer) => valueAt(layer, name.split('.')) ?? []);
  const mode = line.value('--approval-mode') ?? all('tools.approvalMode')[0];
  if (line.isWrapper || line.has('-y', '--yolo') || !ASKING_MODES.includes(mode)) return undefined;
  return deniedUnless(
    ['--approval-mode', 'auto-edit'],
    [
      line.has('--allowed-tools', '--core-tools'),
      ...['permissions.allow', 'tools.allowed', 'tools.core', 'mcpServers'].map(all),
      env.QWEN_CODE_SYSTEM_SETTINGS_PATH || env.QWEN_CODE_SYSTEM_DEFAULTS_PATH || hasFiles('/etc/qwen-code'),
    ],
  );
}
