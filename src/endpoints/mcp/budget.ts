import { loadSettings, type SettingsPlace } from '../../settings/load.js';
import { openForReading } from '../../store/database.js';
import { startOfDay } from '../../store/local-day.js';
import { spendSince } from '../../store/run-queries.js';

/** The limits in the settings, and what is left of today's cap. */
export async function lookUpBudget(place: SettingsPlace): Promise<object> {
  const { home, settings } = await loadSettings(place);
  const { apply_to: _, warn_at: __, max_time, max_idle, ...limits } = settings.limits;
  const db = openForReading(home);
  try {
    const spent = spendSince(db, startOfDay(Date.now()));
    const cap = limits.max_daily_cost ?? null;
    return {
      today: { ...spent, cap_usd: cap, remaining_usd: cap === null ? null : Math.max(0, cap - spent.usd) },
      limits: { ...limits, max_time_ms: max_time, max_idle_ms: max_idle },
    };
  } finally {
    db.close();
  }
}
