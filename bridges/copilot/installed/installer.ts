import { join } from 'node:path';
import type { Installer } from '../../../protocol/install.js';
import { copilotFolder } from '../folders.js';

const EVENTS = [
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'PostToolUseFailure',
  'Stop',
  'SessionEnd',
];
const TIMEOUT_SECONDS = 10;

export const installer: Installer = {
  settingsFolder: ({ env, home }) => copilotFolder(env, home),
  plan({ scope, project, env, home, programs }) {
    const folder = scope === 'user' ? copilotFolder(env, home) : join(project, '.github');
    const handler = { type: 'command', command: programs.hookLine, timeout: TIMEOUT_SECONDS };
    const hooks = Object.fromEntries(EVENTS.map((event) => [event, [handler]]));
    const text = `${JSON.stringify({ version: 1, hooks }, undefined, 2)}\n`;
    const [command, ...args] = programs.mcp;
    const server = { at: ['mcpServers', 'aac'], value: { type: 'local', command, args, tools: ['*'] } };
    return {
      additions: [
        { file: join(folder, 'hooks', 'aac.json'), purpose: 'hooks', format: 'text', value: text },
        {
          file: join(folder, scope === 'user' ? 'mcp-config.json' : 'mcp.json'),
          purpose: 'mcp',
          format: 'json',
          ...server,
        },
      ],
      notes: scope === 'project' ? ["It runs a project's hooks only in a folder that you trust."] : [],
    };
  },
};
