import { existsSync, readdirSync } from 'node:fs';
import type { Command, EditFlags } from '../../protocol/bridge.js';
import { asObject } from '../../protocol/json.js';

/** The answer of `flagsToEdit` for a harness whose own mode denies edits. Any of `waysRound` may yet let one through. */
export function deniedUnless(flags: Command, waysRound: readonly unknown[]): EditFlags {
  const isSet = (way: unknown): boolean =>
    Array.isArray(way) ? way.length > 0 : asObject(way) ? Object.keys(way as object).length > 0 : Boolean(way);
  return waysRound.some(isSet) ? { perhaps: flags } : flags;
}

export function hasFiles(folder: string): boolean {
  return existsSync(folder) && readdirSync(folder).length > 0;
}
