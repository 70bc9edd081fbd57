import { join } from 'node:path';
import type { Bridge } from '../../protocol/bridge.js';
import { homeOf } from '../kit/log-places.js';

/** Continue prints no usage and takes no hook, so only its logs are read. */
export const continueDev: Bridge = {
  name: 'continue',
  logFolders: (env) => [join(env.CONTINUE_GLOBAL_DIR || join(homeOf(env), '.continue'), 'sessions')],
  logReader: async () => (await import('./log.js')).logReader,
};
