import { join } from 'node:path';
import type { Bridge } from '../../protocol/bridge.js';

export const skillFolders: Bridge['skillFolders'] = ({ project, home, env }) => ({
  project: [join(project, '.claude', 'skills')],
  user: [join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'skills')],
});
