import type { Visibility } from '../../protocol/bridge.js';
import type { Lever } from '../../protocol/capabilities.js';
import type { AgentEvent, EventOf } from '../../protocol/events.js';
import type { Stop } from '../../protocol/summary.js';
import type { Tokens } from '../../protocol/tokens.js';
import type { ControllerConfig } from './config.js';
import type { ListedPrice } from './cost.js';

/** A run's log names the edition of the rules that it ran under. A rule that is newer stays out of its replay. */
export const EDITION = 2;

/** Content is stored as a hash of its normalised form and a short, redacted preview. */
interface Digest {
  hash: string;
  preview: string;
}

/** The whole content's length in characters, which the first edition did not log. */
interface Sized {
  size?: number;
}

export interface ModelSpend {
  model: string;
  tokens: Tokens;
  usd: number;
}

/** Spend outside this run that counts towards its limits. */
export interface OtherSpend {
  /** The start of the local day that `daily_usd` is for. */
  day_start: number;
  daily_usd: number;
  nested_usd: number;
  nested_tokens: number;
}

/** A verified earlier result that fits the goal. */
export interface ExperienceOffer {
  id: string;
  confidence: number;
}

/** What aac itself tells the controller: settings, prices, the clock and the past. */
export type SystemEvent =
  | { type: 'start'; config: ControllerConfig; policy: string; edition?: number }
  | { type: 'session'; bridge: string; levers: readonly Lever[]; visibility: Visibility; interactive: boolean }
  /** It holds until the model's next one. Without `price`, the model has none from now on. */
  | { type: 'price'; model: string; price?: ListedPrice }
  | { type: 'baseline'; conversation: string; spend: ModelSpend[] }
  | ({ type: 'others' } & OtherSpend)
  | { type: 'tick'; idle_ms: number }
  /** aac has just been suspended for this long, as by Ctrl-Z. */
  | { type: 'suspended'; ms: number }
  | { type: 'finding'; conversation?: string; message: string }
  | { type: 'halt'; stop: Stop }
  | { type: 'experience'; conversation?: string; offers: ExperienceOffer[] }
  /** What a policy has learned, as plain JSON. It reaches the policy as `situation.memory`. */
  | { type: 'memory'; memory: unknown };

export type DigestedEvent =
  | Exclude<AgentEvent, { type: 'tool' | 'tool_result' | 'goal' | 'message' }>
  /** The first edition logged no hash of these. */
  | (EventOf<'goal' | 'message'> & { hash?: string } & Sized)
  | (Omit<EventOf<'tool'>, 'input'> & Digest)
  | (Omit<EventOf<'tool_result'>, 'output'> & Digest & Sized);

/** All that the controller ever sees, and so all that is needed to replay its decisions. */
export type LogEvent = (DigestedEvent | SystemEvent) & { ts: number; conversation?: string };
export type Logged<Type extends LogEvent['type']> = Extract<LogEvent, { type: Type }>;
