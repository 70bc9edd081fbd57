import { join } from 'node:path';
import type { EditFlags, EditQuestion } from '../../protocol/bridge.js';
import { deniedUnless, hasFiles } from '../kit/edit-permission.js';
import { codexHome } from './folders.js';
import { parseInvocation } from './invocation.js';
import { isTrusted, settingsOf } from './settings.js';

const UNLOCKING = [
  '--full-auto',
  '--yolo',
  '--dangerously-bypass-approvals-and-sandbox',
  '--approve-for-me',
  '--trust',
];

/** Codex may write in a project that the user trusts, but that trust does not reach a copy of it. */
export function flagsToEdit(host: EditQuestion): EditFlags {
  const line = parseInvocation(host.command);
  if (line.isWrapper || line.has(...UNLOCKING)) return undefined;
  const settings = settingsOf(line, { ...host, cwd: host.isCopy ? codexHome(host.env) : host.cwd });
  const unset = !host.isCopy && isTrusted(host.cwd, settings) ? 'workspace-write' : 'read-only';
  const mode = line.value('-s', '--sandbox') ?? settings.sandbox_mode ?? settings.default_permissions ?? unset;
  if (mode !== 'read-only') return undefined;
  const { approvals_reviewer, hooks, mcp_servers } = settings;
  const folders = ['/etc/codex', join(codexHome(host.env), 'rules')];
  return deniedUnless(
    ['--sandbox', 'workspace-write'],
    [approvals_reviewer, hooks, mcp_servers, folders.some(hasFiles)],
  );
}
