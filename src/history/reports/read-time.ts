import { duration } from '../../settings/quantities.js';
import { SetupError } from '../../system/setup-error.js';
import { formatTime } from '../../system/text/units.js';

const DAY = /^(\d{4})-?(\d\d)-?(\d\d)$/;
const MOMENT = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?)$/;
const DAYS_BACK = new Map([
  ['today', 0],
  ['yesterday', 1],
]);

/** The time that `--since` or `--until` names. A day is local, and `--until` includes the whole of it. */
export function readTime(flag: '--since' | '--until', text: string, now: number): number {
  const day = dayOf(text, now);
  if (day) return new Date(day.getFullYear(), day.getMonth(), day.getDate() + Number(flag === '--until')).getTime();
  const [, date = '', time] = MOMENT.exec(text) ?? [];
  const moment = dayOf(date, now) ? Date.parse(`${date}T${time}`) : Number.NaN;
  if (!Number.isNaN(moment)) return moment;
  const ago = /[a-z]$/i.test(text) ? duration.safeParse(text).data : undefined;
  if (ago !== undefined) return Math.max(0, Math.round(now - ago));
  throw new SetupError(
    `${flag}: expected a day such as 2026-01-31, today or yesterday, a time such as 2026-01-31T09:00, or an age such as 7d, not "${text}"`,
  );
}

/** Noon, which every day has once. */
function dayOf(text: string, now: number): Date | undefined {
  const back = DAYS_BACK.get(text);
  if (back !== undefined) {
    const today = new Date(now);
    return new Date(today.getFullYear(), today.getMonth(), today.getDate() - back, 12);
  }
  const [, year, month, day] = DAY.exec(text) ?? [];
  const noon = new Date(Number(year), Number(month) - 1, Number(day), 12);
  return year !== undefined && formatTime(noon.getTime()).startsWith(`${year}-${month}-${day}`) ? noon : undefined;
}
