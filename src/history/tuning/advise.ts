import { TUNING_NAMES, type Tuner, type Tuning, type TuningName } from '../../../protocol/tuning.js';
import { HARM_BOUND, lowestThreshold } from '../../controller/compaction.js';
import { sum } from '../../tasks/learning/statistics.js';
import type { Step } from '../context/growth.js';
import { roundUsd } from '../reports/period.js';
import type { Compaction } from './replay.js';
import { roundShare, type Session, Trials } from './trials.js';
import type { HarnessAdvice, SettingAdvice } from './types.js';
import { LEAST_GAIN, LEAST_HISTORY } from './wording.js';

/** A setting that adds less than this share is not worth changing. */
const LEAST_GAIN_OF_A_SETTING = 0.01;
const THRESHOLDS = [60, 80, 100, 130, 150, 167, 200, 250, 300, 400].map((thousands) => thousands * 1000);
const CAPS = [1, 2, 3].map((factor) => factor * HARM_BOUND.tool_output_tokens);

export type Harness = Pick<Tuner, 'cappedTools' | 'defaults' | 'lacks'> & {
  name: string;
  compaction: Compaction;
  /** What the user has set. */
  current: Tuning;
  byHand?: true;
};

type Candidates = { [Name in TuningName]: Tuning[Name][] };

/** The cheapest settings for these sessions within the bound on harm. It is a pure function. */
export function advise(
  sessions: readonly Session[],
  harness: Harness,
  billing: HarnessAdvice['billing'],
): HarnessAdvice {
  const trials = new Trials(sessions, { ...harness.compaction, cappedTools: harness.cappedTools });
  const all = sessions.flat().flatMap(({ steps }) => steps.filter(({ request }) => request.isInPeriod));
  const steps = all.filter(({ request }) => request.price);
  const inForce: Tuning = { ...harness.defaults, ...withoutAbsent(harness.current) };
  const now: Tuning = { cache_ttl: usualLifetime(sessions), ...inForce };
  const floor = lowestThreshold(largePrefix(sessions));

  const hasHistory = sessions.length >= LEAST_HISTORY.sessions && steps.length >= LEAST_HISTORY.requests;
  const best = hasHistory ? cheapest(trials, inForce, candidatesFor(harness, now, floor)) : {};
  const [before, after] = [trials.cost(inForce), trials.cost({ ...inForce, ...best })];
  const left = { usd: roundUsd(before - after), share: roundShare(1 - after / before) };
  const pays = Math.min(trials.gain(best).share, left.share) >= LEAST_GAIN;
  const settings = pays ? best : {};
  const projected = trials.gain(settings);

  const adviceOn = (name: TuningName): SettingAdvice => ({
    name,
    available: !harness.lacks?.includes(name),
    now: harness.lacks?.includes(name) ? null : (now[name] ?? null),
    is_set: harness.current[name] !== undefined,
    ...(name in settings && { proposed: settings[name], alone: trials.gain({ [name]: settings[name] }) }),
  });
  const plotted = hasHistory && !harness.lacks?.includes('compact_at') ? THRESHOLDS : [];
  const passing = all.filter(({ prompt }) => prompt >= (settings.compact_at ?? Infinity));
  return {
    harness: harness.name,
    settings,
    projected,
    by_hand: harness.byHand,
    reason: pays ? undefined : hasHistory ? 'small_gain' : 'too_little_history',
    against_current: pays && left.share < projected.share - LEAST_GAIN_OF_A_SETTING / 2 ? left : undefined,
    recorded: {
      sessions: sessions.length,
      requests: steps.length,
      usd: roundUsd(sum(steps.map(({ request, listedUsd }) => request.usd || listedUsd))),
      unpriced_requests: all.length - steps.length,
    },
    replayed_usd: roundUsd(trials.cost({})),
    billing,
    by_setting: TUNING_NAMES.map(adviceOn).filter(({ available }) => available || !harness.byHand),
    curve: plotted.map((compact_at) => {
      return { compact_at, usd: roundUsd(trials.cost({ compact_at })), allowed: compact_at >= floor };
    }),
    replaces: withoutAbsent({
      compact_at: settings.compact_at && thresholdInForce(sessions, now.compact_at),
      cache_ttl: settings.cache_ttl && now.cache_ttl,
    }),
    models: [...new Set(passing.map(({ request }) => request.model))].sort(),
  };
}

/** A limit is only ever lowered: the recording cannot show what a higher one would have let in. */
function candidatesFor({ lacks = [] }: Harness, now: Tuning, floor: number): Candidates {
  const candidates: Candidates = {
    compact_at: THRESHOLDS.filter((tokens) => tokens >= floor && tokens < (now.compact_at ?? Infinity)),
    cache_ttl: [now.cache_ttl === '1h' ? '5m' : '1h'],
    tool_output_tokens: CAPS.filter((tokens) => tokens < (now.tool_output_tokens ?? Infinity)),
  };
  for (const name of lacks) candidates[name] = [];
  return candidates;
}

/** Chooses one setting at a time, and goes round twice because each changes what the others are worth. */
function cheapest(trials: Trials, inForce: Tuning, candidates: Candidates): Tuning {
  const cost = (settings: Tuning): number => trials.cost({ ...inForce, ...settings });
  const leastUsd = cost({}) * LEAST_GAIN_OF_A_SETTING;
  let chosen: Tuning = {};
  for (const name of [...TUNING_NAMES, ...TUNING_NAMES]) {
    const { [name]: _, ...others } = chosen;
    const tried = candidates[name].map((value): Tuning => ({ ...others, [name]: value }));
    const best = tried.reduce((cheaper, next) => (cost(next) <= cost(cheaper) ? next : cheaper), others);
    chosen = cost(others) - cost(best) >= leastUsd ? best : others;
  }
  return chosen;
}

/** The fixed prefix that nine sessions in ten stay below. */
function largePrefix(sessions: readonly Session[]): number {
  const prefixes = sessions.flat().flatMap(({ prefix, isSubagent }) => (isSubagent ? [] : [prefix]));
  return prefixes.sort((a, b) => a - b)[Math.floor(prefixes.length * 0.9)] ?? 0;
}

/** A harness may choose its default by how the user pays, so the recording is the best witness. */
function usualLifetime(sessions: readonly Session[]): Step['lifetime'] {
  const steps = sessions.flat().flatMap((thread) => (thread.isSubagent ? [] : thread.steps));
  return steps.filter(({ lifetime }) => lifetime === '1h').length > steps.length / 2 ? '1h' : '5m';
}

/** A model's window may lie below the harness's default. It shows as the size that no prompt outgrew without compacting. */
function thresholdInForce(sessions: readonly Session[], set: number | undefined): number | undefined {
  let [peak, compacted] = [0, 0];
  for (const { steps } of sessions.flat()) {
    for (const [index, { prompt }] of steps.entries()) {
      peak = Math.max(peak, prompt);
      if (steps[index + 1]?.restarts) compacted = Math.max(compacted, prompt);
    }
  }
  return compacted > 0 && compacted >= peak * 0.9 ? Math.min(peak, set ?? peak) : set;
}

function withoutAbsent(settings: Tuning): Tuning {
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}
