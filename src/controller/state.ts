import type { Action, Tier } from '../../protocol/actions.js';
import type { ModelOffer } from '../../protocol/capabilities.js';
import type { EventOf } from '../../protocol/events.js';
import type { Stop } from '../../protocol/summary.js';
import type { Tokens } from '../../protocol/tokens.js';
import { type ControllerConfig, DEFAULT_CONFIG } from './config.js';
import type { ContextTracker } from './context.js';
import type { ListedPrice } from './cost.js';
import type { ExperienceOffer, Logged, OtherSpend } from './log.js';
import { type CallWindow, createWindow } from './loops.js';
import { createMeter, type Meter } from './meter.js';
import { createRecent, type Recent, recall, remember } from './recent.js';
import { createSizeTracker, type SizeTracker } from './sizes.js';
import { createWasteTracker, type WasteTracker } from './waste.js';

export interface Failure {
  kind: 'real' | 'transient' | 'model_unavailable' | 'conversation_rejected';
  /** How many failures of this kind came in a row on this resource. */
  count: number;
}

/** A decision whose receipt may still come. */
export interface OpenDecision {
  seq: number;
  conversation: string | undefined;
  action: Action;
  resource: string | undefined;
  /** Whether it moves the conversation to its `resource`. */
  switches: boolean;
  overheadUsd: number;
  settled: boolean;
}

export interface RunningCall {
  call: string;
  label: string;
  isRead: boolean;
  ts: number;
}

export interface Conversation {
  depth: number;
  /** The model as the harness names it. */
  model?: string;
  /** The rung that it is known to be on, and the one before. */
  rung?: string;
  previousRung?: string;
  lastRequest?: Tokens;
  context: ContextTracker;
  running: Map<string, RunningCall>;
  window: CallWindow;
  waste: WasteTracker;
  sizes: SizeTracker;
  /** The call count at the last switch: a new model is judged by its own calls. */
  switchedAt: number;
  escalations: number;
  hasEdited: boolean;
  /** No more switches, after the provider rejected one. */
  frozen: boolean;
  /** The latest failure; `fresh` until a decision has answered it. */
  failure?: Failure & { fresh: boolean };
  /** Tools, sub-agents and experiences that failed since the last success. */
  failedResources: string[];
  /** What fits its goal, until that has been decided on once. */
  experience: ExperienceOffer[];
  lastDecision?: OpenDecision;
  findings: string[];
  reviewDue: boolean;
  turnOpen: boolean;
  /** The turn has had its DONE before its end. */
  allowedToFinish: boolean;
}

/** Plain data, maps and sets: `structuredClone` and `v8.serialize` carry it between processes. */
export interface State {
  config: ControllerConfig;
  /** Of the controller's rules; absent for the first. */
  edition?: number;
  session: Omit<Logged<'session'>, 'type' | 'ts'>;
  offered: Omit<EventOf<'hello'>, 'type'>;
  hasGreeted: boolean;
  prices: Map<string, ListedPrice>;
  /** Worked out from the settings, the offer and the prices, until one of them changes. */
  ladder?: (ModelOffer & { tier: Tier })[];
  goal?: string;
  memory?: unknown;
  unavailable: Set<string>;
  mainId?: string;
  main: Conversation;
  others: Recent<Conversation>;
  meter: Meter;
  gaps: Set<string>;
  startedAt: number;
  now: number;
  suspendedMs?: number;
  idleMs: number;
  announcedSteps: number;
  /** A lower bound from steps whose usage is not known by kind. */
  announcedTokens: number;
  /** Tool calls and questions before the first usage. */
  unmetered: { calls: number; questions: number };
  toolCalls: number;
  otherSpend: OtherSpend;
  /** What this run had spent when the day began. */
  usdBeforeToday: number;
  quotas: Map<string, { used?: number; resets_at?: number }>;
  /** Whether the agent or its bridge says when to decide. */
  asks: boolean;
  decisions: { total: number; applied: number; by_action: Partial<Record<Action, number>> };
  open: Recent<OpenDecision>;
  overheadUsd: number;
  warnedOfLimit: boolean;
  lastEnd?: { ok: boolean; error?: string };
  stop?: Stop;
}

export function createState(): State {
  return {
    config: DEFAULT_CONFIG,
    session: {
      bridge: 'unknown',
      levers: [],
      visibility: { usage: 'none', steps: 'inferred', runningTools: true },
      interactive: false,
    },
    offered: {},
    hasGreeted: false,
    prices: new Map(),
    unavailable: new Set(),
    main: createConversation(),
    others: createRecent(500),
    meter: createMeter(),
    gaps: new Set(),
    startedAt: 0,
    now: 0,
    idleMs: 0,
    announcedSteps: 0,
    announcedTokens: 0,
    unmetered: { calls: 0, questions: 0 },
    toolCalls: 0,
    otherSpend: { day_start: 0, daily_usd: 0, nested_usd: 0, nested_tokens: 0 },
    usdBeforeToday: 0,
    quotas: new Map(),
    asks: false,
    decisions: { total: 0, applied: 0, by_action: {} },
    open: createRecent(64),
    overheadUsd: 0,
    warnedOfLimit: false,
  };
}

/** A state that an older aac saved, with whatever has been added since at its starting value. */
export function withNewFields(saved: State): State {
  for (const conversation of allConversations(saved)) {
    const fresh = createConversation();
    const { window, waste } = conversation;
    const parts = { window: { ...fresh.window, ...window }, waste: { ...fresh.waste, ...waste } };
    Object.assign(conversation, { ...fresh, ...conversation, ...parts });
  }
  return { ...createState(), ...saved, meter: { ...createMeter(), ...saved.meter } };
}

/** The first conversation that is named is the main one, which events with no name belong to as well. */
export function conversationOf(state: State, id: string | undefined): Conversation {
  state.mainId ??= id;
  if (id === undefined || id === state.mainId) return state.main;
  const conversation = recall(state.others, id) ?? createConversation();
  remember(state.others, id, conversation);
  return conversation;
}

/** Usage that names no model is its conversation's. */
export function modelOfUsage(state: State, { model, conversation }: EventOf<'usage'>): string | undefined {
  return model ?? conversationOf(state, conversation).model ?? state.config.default_model ?? state.main.model;
}

export function allConversations(state: State): Conversation[] {
  return [state.main, ...state.others.current.values(), ...state.others.previous.values()];
}

/** The time since the start, without the time that the run was suspended. */
export function runningMs({ now, startedAt, suspendedMs = 0 }: State): number {
  return now - startedAt - suspendedMs;
}

export function stepCount(state: State): number {
  const { announcedSteps, meter, unmetered, session } = state;
  const mayInfer = session.visibility.steps === 'inferred' && announcedSteps === 0;
  return Math.max(announcedSteps, meter.requests, mayInfer ? Math.max(unmetered.calls, unmetered.questions) : 0);
}

/** Whether the agent takes whole decisions and acts on them itself. */
export function follows(state: State): boolean {
  return state.session.levers.includes('follow');
}

function createConversation(): Conversation {
  return {
    depth: 0,
    context: { tokens: 0 },
    running: new Map(),
    window: createWindow(),
    waste: createWasteTracker(),
    sizes: createSizeTracker(),
    switchedAt: 0,
    escalations: 0,
    hasEdited: false,
    frozen: false,
    failedResources: [],
    experience: [],
    findings: [],
    reviewDue: false,
    turnOpen: false,
    allowedToFinish: false,
  };
}
