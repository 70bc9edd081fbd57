import type { Bridge } from '../../protocol/bridge.js';

export const claude: Bridge = { name: 'claude' };
