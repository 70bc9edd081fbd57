import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Installer } from '../../../protocol/install.js';
import { OPENCODE } from '../../kit/opencode-family/fork.js';
import { userFolder } from '../../kit/opencode-family/settings.js';
import { loaderOf } from '../../kit/plugins/loader.js';

const OFFLINE_NOTE =
  'With any plugin, its first start fetches a package from npm. Offline, set npm_config_offline=true, or it waits over a minute.';

export const installer: Installer = {
  settingsFolder: (place) => userFolder(OPENCODE, place),
  plan(place) {
    const { scope, project, programs } = place;
    const folder = scope === 'user' ? userFolder(OPENCODE, place) : project;
    const candidates = OPENCODE.settingsFiles.map((name) => join(folder, name));
    const file = candidates.findLast((path) => existsSync(path)) ?? join(folder, 'opencode.json');
    const plugin = join(scope === 'user' ? folder : join(project, '.opencode'), 'plugins', 'aac.js');
    const loader = loaderOf(place.builtFile('opencode-installed.mjs'), programs.hook);
    return {
      additions: [
        { file: plugin, purpose: 'hooks', format: 'text', value: loader },
        { file, purpose: 'mcp', format: 'jsonc', at: ['mcp', 'aac'], value: { type: 'local', command: programs.mcp } },
      ],
      notes: [OFFLINE_NOTE],
    };
  },
};
