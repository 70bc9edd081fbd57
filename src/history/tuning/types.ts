// No Node imports: the dashboard's page uses these too.
import type { Tuning, TuningName } from '../../../protocol/tuning.js';

/** Against the sessions as they were recorded. Every figure is an estimate, and a loss is negative. */
export interface Gain {
  usd: number;
  /** From 0 to 1. */
  share: number;
  /** Of the share, at 90%, for other sessions like these. */
  interval: [low: number, high: number];
  compactions_added: number;
  dearer_sessions: number;
}

export interface SettingAdvice {
  name: TuningName;
  /** False when the harness has no such setting. */
  available: boolean;
  /** Null when the harness's default holds, and is not one known value. */
  now: number | string | null;
  /** Whether `now` is the user's own choice. */
  is_set: boolean;
  proposed?: number | string;
  /** What the proposed value saves with no other change. */
  alone?: Gain;
}

export interface CurvePoint {
  compact_at: number;
  usd: number;
  /** Whether the threshold is within the bound on harm, and far enough above the fixed prefix. */
  allowed: boolean;
}

export interface HarnessAdvice {
  harness: string;
  /** Only what should change. */
  settings: Tuning;
  projected: Gain;
  /** aac cannot write this harness's settings, so what is proposed is left to the user. */
  by_hand?: true;
  /** Why nothing is proposed. */
  reason?: 'too_little_history' | 'small_gain';
  /** The smaller gain that is left once the harness's defaults of today, and the user's settings, have taken theirs. */
  against_current?: Pick<Gain, 'usd' | 'share'>;
  recorded: { sessions: number; requests: number; usd: number; unpriced_requests: number };
  /** The replay with no setting changed, as a check on the method. */
  replayed_usd: number;
  billing: 'plan' | 'key' | 'unknown';
  by_setting: SettingAdvice[];
  /** What the sessions cost at each threshold, with the other settings as recorded. */
  curve: CurvePoint[];
  /** The threshold and lifetime that the proposed ones would replace, to check the saving against. */
  replaces: Tuning;
  /** The models whose prompts passed the proposed threshold. */
  models: string[];
}

/** What applied settings have saved since: an estimate, but from sessions that really ran under them. */
export interface Achieved {
  harness: string;
  settings: Tuning;
  applied_at: number;
  /** False once they are undone. */
  active: boolean;
  sessions: number;
  recorded_usd: number;
  /** A loss is negative. */
  saved_usd: number;
  /** The sessions that passed the threshold without compacting. */
  uncompacted_sessions: number;
}

export interface TuningReport {
  since: number;
  harnesses: HarnessAdvice[];
  achieved: Achieved[];
}
