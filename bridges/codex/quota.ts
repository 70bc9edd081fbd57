import { asAmount, asObject, asString, asTime, type JsonObject } from '../../protocol/json.js';
import type { Emit } from './decoder.js';

const WINDOW_NAMES = new Map([
  [300, 'five_hour'],
  [10_080, 'seven_day'],
]);

/** Reads Codex's rate-limit snapshots. One follows every request, so only changes become events. */
export class PlanUsage {
  private readonly reported = new Map<string, string>();
  private billedByPlan = false;

  constructor(private readonly emit: Emit) {}

  read(value: unknown, now?: number): void {
    const limits = asObject(value);
    if (!limits) return;
    if (asString(limits.plan_type ?? limits.planType)) this.notePlan();
    for (const slot of ['primary', 'secondary']) {
      const flat = { used_percent: limits[`${slot}_used_percent`], window_minutes: limits[`${slot}_window_minutes`] };
      this.readWindow(slot, asObject(limits[slot]) ?? flat, now);
    }
  }

  private readWindow(slot: string, limit: JsonObject, now: number | undefined): void {
    const percent = asAmount(limit.used_percent ?? limit.usedPercent);
    if (percent === undefined) return;
    this.notePlan();
    const minutes = asAmount(limit.window_minutes ?? limit.windowDurationMins);
    const window = minutes ? (WINDOW_NAMES.get(minutes) ?? `${minutes}_minutes`) : slot;
    const resets_at = resetTime(limit, now);
    const state = `${window} ${percent} ${resets_at}`;
    if (this.reported.get(slot) === state) return;
    this.reported.set(slot, state);
    // A full window is not yet exhaustion: credits may carry the run on. The refused request says when it is.
    this.emit({ type: 'quota', window, used: percent / 100, resets_at });
  }

  private notePlan(): void {
    if (!this.billedByPlan) this.emit({ type: 'hello', billing: 'plan' });
    this.billedByPlan = true;
  }
}

function resetTime(limit: JsonObject, now: number | undefined): number | undefined {
  const at = limit.resets_at ?? limit.resetsAt;
  if (at !== undefined) return asTime(typeof at === 'number' ? at * 1000 : at);
  const seconds = asAmount(limit.resets_in_seconds);
  return seconds === undefined || now === undefined ? undefined : asTime(now + seconds * 1000);
}
