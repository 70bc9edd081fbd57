import type { Command, Environment } from './bridge.js';

export const TUNING_NAMES = ['compact_at', 'cache_ttl', 'tool_output_tokens'] as const;
/** For harnesses that measure a tool's output in characters. */
export const CHARACTERS_IN_A_TOKEN = 4;

export type TuningName = (typeof TUNING_NAMES)[number];

/** The settings that decide what a long session costs. An absent one stays as it is. */
export interface Tuning {
  /** The prompt's size in tokens at which compaction fires. */
  compact_at?: number;
  cache_ttl?: '5m' | '1h';
  /** The most of one tool result that the model is sent. */
  tool_output_tokens?: number;
}

export interface TunedValues {
  settings: Tuning;
  /** The models whose prompts have passed `compact_at`, for a harness that sets it model by model. */
  models: readonly string[];
}

/** Translates the three settings into a harness's own. It writes none of the user's files. */
export interface Tuner {
  /** The settings that the harness has no counterpart of. They are never passed to the methods below. */
  lacks?: readonly TuningName[];
  /** What the tested version does when nothing is set, where that is one figure. */
  defaults: Tuning;
  /** How many requests of a compaction read the conversation without the cache. Default: none, its one request hits it. */
  uncachedSummaries?: number;
  /** The harness compacts only when the user sends a prompt, however long a turn grows. */
  compactsBetweenTurns?: boolean;
  /** Matches the names of the tools whose results `tool_output_tokens` cuts. */
  cappedTools: RegExp;
  /** The user's own settings file. */
  file(place: TunerPlace): { path: string; format: 'json' | 'jsonc' | 'toml' };
  /** What the user has set now. */
  current(place: TunerPlace): Tuning;
  /** What that file must hold. */
  translate(values: TunedValues, place: TunerPlace): HarnessSetting[];
  /** Passes the values to one run. */
  launch(values: TunedValues, host: TunedHost): TunedLaunch;
}

export interface TunerPlace {
  /** The user's home. */
  home: string;
  env: Environment;
}

export interface HarnessSetting {
  /** The keys down to the value. In TOML there is just one. */
  at: readonly string[];
  value: string | number;
}

export interface TunedHost extends TunerPlace {
  command: Command;
  warn(message: string): void;
  /** An owner-only folder that is deleted when the run ends. */
  scratchFolder(): string;
}

export interface TunedLaunch {
  /** Default: the command as it is. */
  command?: Command;
  /** Added to the environment. */
  env?: Environment;
  /** Called when the run has ended, before the scratch folder goes. */
  finish?(): void;
}
