import { LIMIT_NAMES } from '../../../protocol/limit-names.js';
import type { Summary } from '../../../protocol/summary.js';
import { flagOf } from '../../system/text/units.js';

/** A resumed task keeps its limits and what it has spent, so the plain resume command would stop again at once. */
export function capAdvice({ stop, resume_command }: Pick<Summary, 'stop' | 'resume_command'>): string[] {
  if (stop === undefined || resume_command === undefined) return [];
  if (stop.reason === 'team_budget') return ['first raise the cap with `aac team budget`, or wait until it resets'];
  if (stop.reason === 'quota' || stop.reason === 'max_quota')
    return [`to wait for the reset and then go on: ${resume_command} --wait-for-quota`];
  const cap = LIMIT_NAMES.find((name) => name === stop.reason && name !== 'max_idle');
  return cap ? [`what is used still counts, so raise the cap: ${resume_command} ${flagOf(cap)} HIGHER`] : [];
}
