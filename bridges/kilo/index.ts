import type { Bridge } from '../../protocol/bridge.js';
import { forkBridge } from '../kit/opencode-family/bridge.js';
import { isKiloLine, KILO } from '../kit/opencode-family/fork.js';

export const kilo: Bridge = { ...forkBridge(KILO), detectLine: isKiloLine };
