import { join } from 'node:path';
import type { Installer } from '../../protocol/install.js';
import { loaderOf } from '../kit/plugins/loader.js';
import { agentFolder } from './command.js';

export const installer: Installer = {
  settingsFolder: ({ env, home }) => agentFolder(env, home),
  plan(place) {
    const { scope, project, env, home, programs } = place;
    const folder = scope === 'user' ? agentFolder(env, home) : join(project, '.pi');
    const loader = loaderOf(place.builtFile('pi.mjs'), programs.hook);
    const [command, ...args] = programs.mcp;
    const server = { at: ['mcpServers', 'aac'], value: { command, args, exposure: 'direct' } };
    return {
      additions: [
        { file: join(folder, 'extensions', 'aac.js'), purpose: 'hooks', format: 'text', value: loader },
        { file: join(folder, 'mcp.json'), purpose: 'mcp', format: 'json', ...server },
      ],
      notes: scope === 'project' ? ["It loads a project's extensions only in a folder that you trust."] : [],
    };
  },
};
