import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { asAmount, parseObject } from '../../protocol/json.js';
import type { LimitName } from '../../protocol/summary.js';
import type { Limits } from '../controller/config.js';

/** Until when each limit does not hold for hooks. */
export type Lifts = Partial<Record<LimitName, number>>;

export function liftsPath(home: string): string {
  return join(home, 'lifted.json');
}

/** Those that have not run out. A file that makes no sense lifts nothing. */
export function currentLifts(home: string): Lifts {
  const stored = existsSync(liftsPath(home)) ? parseObject(readFileSync(liftsPath(home), 'utf8')) : undefined;
  return Object.fromEntries(Object.entries(stored ?? {}).filter(([, until]) => (asAmount(until) ?? 0) > Date.now()));
}

export function withoutLifted(limits: Limits, lifts: Lifts): Limits {
  return Object.fromEntries(Object.entries(limits).filter(([name]) => !(name in lifts)));
}
