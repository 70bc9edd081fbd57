// No Node imports: the dashboard's page uses these too.
import { TUNING_NAMES, type Tuning } from '../../../protocol/tuning.js';
import { formatCompact, formatPercent, formatTime, formatUsd, plural } from '../../system/text/units.js';
import type { Achieved, CurvePoint, Gain, HarnessAdvice } from './types.js';

export const LEAST_HISTORY = { sessions: 5, requests: 100 };
export const LEAST_GAIN = 0.05;
export const QUALITY_NOTE =
  'The effect on the quality of the work is unmeasured. No threshold or cap is proposed at which, on public sessions, more than a tenth of the tool-calling requests needed text that was removed.';

export function valueText(value: number | string): string {
  return typeof value === 'number' ? formatCompact(value) : value;
}

export function settingsText(settings: Tuning): string {
  return TUNING_NAMES.flatMap((name) => (settings[name] ? `${name} ${valueText(settings[name])}` : [])).join(', ');
}

export function shareText({ share, interval: [low, high] }: Gain): string {
  return `${formatPercent(share)} (${Math.round(low * 100)} to ${formatPercent(high)})`;
}

export interface SettingRow {
  name: string;
  now: string;
  proposed: string;
  gain?: Gain;
}

/** A row for each setting, with what it saves alone, and one for all of them. */
export function settingRows({ by_setting, projected }: HarnessAdvice): SettingRow[] {
  const rows = by_setting.map(({ name, available, now, is_set, proposed, alone }): SettingRow => {
    if (!available) return { name, now: 'no such setting', proposed: '' };
    const shown = now === null ? 'default' : `${valueText(now)}${is_set ? '' : ' (default)'}`;
    return { name, now: shown, proposed: proposed === undefined ? 'keep' : valueText(proposed), gain: alone };
  });
  return [...rows, { name: 'Together', now: '', proposed: '', gain: projected }];
}

export interface CurveBar extends Pick<CurvePoint, 'usd' | 'allowed'> {
  name: string;
  remark: string;
}

/** The plot of cost against the compaction threshold. It is empty when no threshold would have changed anything. */
export function curveBars({ curve, settings, recorded, replayed_usd }: HarnessAdvice): CurveBar[] {
  if (curve.every(({ usd }) => usd === replayed_usd)) return [];
  const bars = curve.map(({ compact_at, usd, allowed }) => {
    const remark = compact_at === settings.compact_at ? 'proposed' : allowed ? '' : 'too low to be safe';
    return { name: valueText(compact_at), usd, allowed, remark };
  });
  return [...bars, { name: 'as recorded', usd: recorded.usd, allowed: true, remark: '' }];
}

/** The sentences that go with a harness's figures. */
export function adviceNotes(advice: HarnessAdvice): string[] {
  const { reason, against_current: left, projected, billing, recorded } = advice;
  const { sessions, requests } = LEAST_HISTORY;
  const allowance = `allowance would go further: the same work would use about ${formatPercent((left ?? projected).share)} less of it, if it follows list prices.`;
  const notes = [
    reason === 'too_little_history' &&
      `Too little history, so nothing is proposed: it takes ${sessions} sessions and ${requests} requests.`,
    reason === 'small_gain' &&
      `The gain from changing your current settings is under ${formatPercent(LEAST_GAIN)}, so nothing is proposed.`,
    !reason &&
      advice.by_hand &&
      `aac cannot set this for ${advice.harness}. Set its threshold for compaction yourself, or compact a session when it reaches that size.`,
    left &&
      `Today's defaults and your current settings already take part of that. Against them it saves ~${formatUsd(left.usd)} (${formatPercent(left.share)}).`,
    !reason && billing === 'plan' && `On your subscription these dollars are notional. Its ${allowance}`,
    !reason && billing === 'unknown' && `If you pay by subscription, these dollars are notional. Its ${allowance}`,
    recorded.unpriced_requests > 0 &&
      `Left out, because their models have no price: ${plural(recorded.unpriced_requests, 'request')}.`,
  ];
  return notes.filter((note) => typeof note === 'string');
}

export function achievedNotes(achieved: Achieved): string[] {
  const fault = ineffectiveText(achieved);
  return [achievedText(achieved), ...(fault ? [`${fault}.`] : [])];
}

function achievedText({ harness, settings, applied_at, active, sessions, recorded_usd, saved_usd }: Achieved): string {
  const what = `${harness}: ${settingsText(settings)}, applied on ${formatTime(applied_at).slice(0, 10)}${active ? '' : ' and since changed'}`;
  if (sessions === 0) return `${what}. No later session is in the store yet.`;
  const basis = `an estimate: ${plural(sessions, 'session')} cost ~${formatUsd(recorded_usd)}, against a replay under the old settings`;
  const cap = settings.tool_output_tokens ? ' What the cap saved is not counted.' : '';
  if (saved_usd >= 0) return `${what}. It has saved ~${formatUsd(saved_usd)} since (${basis}).${cap}`;
  const undo = active ? ` Take it back with \`aac tune --undo ${harness}\`.` : '';
  return `${what}. It has made a loss of ~${formatUsd(-saved_usd)} since (${basis}).${cap}${undo}`;
}

/** Says so when sessions have passed an applied threshold without compacting. */
export function ineffectiveText({
  harness,
  settings,
  active,
  uncompacted_sessions: count,
}: Achieved): string | undefined {
  if (!active || count === 0 || !settings.compact_at) return undefined;
  const passed = `${plural(count, 'later session')} passed ${valueText(settings.compact_at)} tokens without compacting`;
  return `${harness}: compact_at is not taking effect: ${passed}; look for a project's setting, a flag or a variable that overrides it`;
}
