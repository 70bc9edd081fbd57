import { join } from 'node:path';
import { type Addition, hookAdditions, type Installer } from '../../../protocol/install.js';
import { asObject } from '../../../protocol/json.js';
import { readSettings, userHome } from '../settings.js';

const EVENTS = ['BeforeAgent', 'AfterAgent', 'SessionEnd'];
const TIMEOUT_MS = 10_000;

export const installer: Installer = {
  settingsFolder: ({ env }) => join(userHome(env), '.gemini'),
  plan({ scope, project, env, programs }) {
    const file = join(scope === 'user' ? userHome(env) : project, '.gemini', 'settings.json');
    const handler = { type: 'command', name: 'aac-installed', command: programs.hookLine, timeout: TIMEOUT_MS };
    const [command, ...args] = programs.mcp;
    const additions: Addition[] = [
      ...hookAdditions(file, EVENTS, handler),
      // In sequence, ours sees the request as the user's own hooks have left it.
      {
        file,
        purpose: 'hooks',
        format: 'json',
        mode: 'append',
        at: ['hooks', 'BeforeModel'],
        value: { sequential: true, hooks: [handler] },
      },
      { file, purpose: 'mcp', format: 'json', at: ['mcpServers', 'aac'], value: { command, args } },
    ];
    const isOff = asObject(asObject(readSettings(file))?.hooksConfig)?.enabled === false;
    return {
      additions,
      notes: scope === 'project' ? ["It reads a project's settings only in a folder that you trust."] : [],
      obstacle: isOff ? `hooksConfig.enabled is false in ${file}` : undefined,
    };
  },
};
