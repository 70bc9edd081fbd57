import type { Bridge } from '../../../protocol/bridge.js';
import type { JsonObject } from '../../../protocol/json.js';
import { type Gauge, gauges } from '../../controller/limits.js';
import { costSummary } from '../../controller/meter.js';
import { createState, type State } from '../../controller/state.js';
import { currentLifts } from '../../settings/lifts.js';
import type { LoadedSettings } from '../../settings/loaded.js';
import { openForReading } from '../../store/database.js';
import { startOfDay } from '../../store/local-day.js';
import { spendSince } from '../../store/run-queries.js';
import { formatCost, formatTime, formatUsd } from '../../system/text/units.js';
import { outlookFacts } from '../../view/outlook-text.js';
import { gaugeText, shareOf } from './gauge-text.js';
import { hookConfig } from './read-settings.js';
import { readSession, sessionPath } from './session-file.js';
import { noteStatedCost } from './stated-cost.js';

/** One line with the session's spend, the day's, the nearest limit and the next request. */
export async function statusLine(
  { home, settings }: LoadedSettings,
  bridges: readonly Bridge[],
  payload: JsonObject,
): Promise<string> {
  const { state = createState(), reportedUsd } = await sessionOf(home, bridges, payload);
  const metered = costSummary(state.meter);
  const cost = metered.unpriced && reportedUsd ? ({ usd: reportedUsd, basis: 'reported' } as const) : metered;
  const today = spendSince(openForReading(home), startOfDay(Date.now()));
  const lifts = currentLifts(home);
  const now = state.startedAt ? Date.now() : 0;
  const all = gauges({ ...state, now, config: hookConfig(settings) })
    .filter(({ name }) => name !== 'max_idle')
    .map((gauge): Gauge => (gauge.name === 'max_daily_cost' ? { ...gauge, used: today.usd } : gauge));
  const [nearest] = all.sort((a, b) => shareOf(b) - shareOf(a));
  const liftedUntil = nearest && lifts[nearest.name];
  const parts = [
    state.meter.requests > 0 && `session ${formatCost(cost)}`,
    `today ${today.unpriced_requests > 0 ? '≥' : today.usd > 0 ? '~' : ''}${formatUsd(today.usd)}`,
    nearest && gaugeText(nearest) + (liftedUntil ? `, lifted until ${formatTime(liftedUntil).slice(11, 16)}` : ''),
    ...outlookFacts(state, now),
  ];
  return `aac: ${parts.filter(Boolean).join(' · ')}`;
}

async function sessionOf(
  home: string,
  bridges: readonly Bridge[],
  payload: JsonObject,
): Promise<{ state?: State; reportedUsd?: number }> {
  for (const { name, hookReader } of bridges) {
    const reader = await hookReader?.();
    const place = reader?.locate(payload);
    if (!place) continue;
    const path = sessionPath(home, name, place.session);
    const reportedUsd = reader?.sessionUsd?.(payload);
    if (reportedUsd !== undefined) noteStatedCost(path, reportedUsd);
    const run = readSession(path)?.run;
    if (run) return { state: run.progress.state, reportedUsd };
  }
  return {};
}
