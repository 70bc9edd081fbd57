import { setTimeout as sleep } from 'node:timers/promises';
import type { Summary } from '../../protocol/summary.js';
import { formatZonedTime } from '../system/text/units.js';
import { note } from './output.js';

/** A provider's clock and ours may differ a little. */
const AFTER_RESET_MS = 2000;
/** Timers stand still while a laptop sleeps, so the clock is read again this often. */
const CLOCK_CHECK_MS = 30_000;

export const MAX_QUOTA_WAITS = 10;

/** Waits until the quota that stopped a run is reset, or aac is interrupted. False if there is nothing to wait for. */
export async function waitForQuota({ stop }: Summary, canResume: boolean, interruption: AbortSignal): Promise<boolean> {
  if ((stop?.reason !== 'quota' && stop?.reason !== 'max_quota') || interruption.aborted) return false;
  if (stop.resets_at === undefined || !canResume) {
    note(`cannot wait for the quota: the harness gave no ${canResume ? 'reset time' : 'conversation to resume'}`);
    return false;
  }
  note(`waiting until ${formatZonedTime(stop.resets_at)} for the plan's quota, then resuming`);
  const due = Math.max(stop.resets_at, Date.now()) + AFTER_RESET_MS;
  while (Date.now() < due && !interruption.aborted) {
    // It rejects only when it is aborted.
    await sleep(Math.min(due - Date.now(), CLOCK_CHECK_MS), undefined, { signal: interruption }).catch(() => undefined);
  }
  return true;
}
