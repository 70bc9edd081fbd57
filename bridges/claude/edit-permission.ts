import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { EditFlags, EditQuestion } from '../../protocol/bridge.js';
import { valueAt } from '../../protocol/json.js';
import { deniedUnless, hasFiles } from '../kit/edit-permission.js';
import { Invocation } from './command-line.js';
import { claudeFolder } from './folders.js';
import { settingsLayers } from './settings.js';

/** With nobody to ask, these deny whatever no rule allows. */
const ASKING_MODES: unknown[] = [undefined, 'default', 'manual', 'plan', 'dontAsk'];
const ALLOWS_EDITS = /(^|[\s,])(Edit|Write|MultiEdit|\*|Bash(\(:?\*\))?($|[\s,]))/;
const MANAGED = ['/etc/claude-code', '/Library/Application Support/ClaudeCode', 'C:\\Program Files\\ClaudeCode'];

export function flagsToEdit(host: EditQuestion): EditFlags {
  const line = Invocation.of(host.command);
  if (!line || line.isWrapper || line.has('--dangerously-skip-permissions', '--permission-prompt-tool'))
    return undefined;
  const layers = settingsLayers(line, host);
  const all = (name: string): unknown[] => layers.flatMap((layer) => valueAt(layer, name.split('.')) ?? []);
  const mode = line.value('--permission-mode') ?? all('permissions.defaultMode')[0];
  const rules = [
    ...all('permissions.allow'),
    ...line.pick('--allowedTools', '--allowed-tools').map((word) => word.replace(/^--[\w-]+=?/, '')),
  ];
  if (!ASKING_MODES.includes(mode) || rules.some((rule) => ALLOWS_EDITS.test(String(rule)))) return undefined;
  const folder = claudeFolder(host.env);
  return deniedUnless(
    ['--permission-mode', 'acceptEdits'],
    [
      rules.filter((rule) => /Bash|PowerShell|mcp__/.test(String(rule))),
      ...['hooks.PreToolUse', 'hooks.PermissionRequest', 'enabledPlugins', 'sandbox', 'agent'].map(all),
      line.has('--agent', '--agents', '--plugin-dir', '--plugin-url'),
      MANAGED.some(hasFiles) || existsSync(join(folder, 'remote-settings.json')),
    ],
  );
}
