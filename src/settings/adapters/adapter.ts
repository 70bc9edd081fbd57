import type { Bridge } from '../../../protocol/bridge.js';
import { asObject } from '../../../protocol/json.js';

/** The version of the `Bridge` interface. It goes up only when a bridge that worked would no longer. */
export const BRIDGE_API = 1;

/** The default export of a third-party bridge's module. */
export interface Adapter extends Bridge {
  /** The versions of the interface that it works with, both included. */
  api: { min: number; max: number };
}

export function whyIncompatible(adapter: unknown): string | undefined {
  const { min, max } = asObject(asObject(adapter)?.api) ?? {};
  if (typeof min !== 'number' || typeof max !== 'number') {
    return `it declares no API range; give it \`api: { min: ${BRIDGE_API}, max: ${BRIDGE_API} }\``;
  }
  if (min <= BRIDGE_API && BRIDGE_API <= max) return undefined;
  return `it needs bridge API ${min} to ${max}, and this aac has ${BRIDGE_API}`;
}
