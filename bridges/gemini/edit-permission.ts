import { join } from 'node:path';
import type { EditFlags, EditQuestion } from '../../protocol/bridge.js';
import { deniedUnless, hasFiles } from '../kit/edit-permission.js';
import { readCommand } from './command.js';
import { readSetup, systemFolder, userHome } from './settings.js';

export function flagsToEdit(host: EditQuestion): EditFlags {
  const [line, { setting }] = [readCommand(host.command), readSetup(host)];
  const mode = line.value('--approval-mode') ?? setting('general.defaultApprovalMode') ?? 'default';
  if (line.isWrapper || line.has('-y', '--yolo') || (mode !== 'default' && mode !== 'plan')) return undefined;
  const folders = [join(userHome(host.env), '.gemini'), join(host.cwd, '.gemini'), systemFolder()];
  return deniedUnless(
    ['--approval-mode', 'auto_edit'],
    [
      line.has('--allowed-tools', '--policy', '--admin-policy'),
      ...['tools.allowed', 'tools.core', 'policyPaths', 'adminPolicyPaths', 'mcpServers'].map(setting),
      folders.some((folder) => hasFiles(join(folder, 'policies'))),
    ],
  );
}
