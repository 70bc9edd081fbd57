import { join } from 'node:path';
import type { Bridge } from '../../protocol/bridge.js';

export const skillFolders: Bridge['skillFolders'] = ({ project, home, env }) => ({
  project: [join(project, '.agents', 'skills'), join(project, '.codex', 'skills')],
  user: [join(home, '.agents', 'skills'), join(env.CODEX_HOME || join(home, '.codex'), 'skills')],
});
