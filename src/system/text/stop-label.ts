import { LIMIT_NAMES } from '../../../protocol/limit-names.js';
import type { Stop } from '../../../protocol/summary.js';
import { flagOf, formatLimitValue } from './units.js';

/** What stopped a run, in a word or two: `--max-cost $0.20`, or `loop`. */
export function stopLabel(stop: Stop): string {
  const { reason, limit, detail = '' } = stop;
  const name = LIMIT_NAMES.find((candidate) => candidate === reason);
  if (name) return limit === undefined ? flagOf(name) : `${flagOf(name)} ${formatLimitValue(name, limit)}`;
  return isLastAttempt(stop) ? detail.split(' ', 2).join(' ') : reason.replace('_', ' ');
}

/** Programs know this stop by the reason `policy`, and a person by its flag. */
export function isLastAttempt({ reason, detail }: Stop): boolean {
  return reason === 'policy' && detail?.startsWith('--max-attempts ') === true;
}
