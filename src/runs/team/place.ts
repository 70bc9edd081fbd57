import type { Environment } from '../../../protocol/bridge.js';
import type { LoadedSettings } from '../../settings/loaded.js';

/** All that is needed to reach the team. */
export type TeamPlace = Pick<LoadedSettings, 'home' | 'settings'> & { env: Environment };
