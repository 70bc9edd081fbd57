import { isModelAction } from '../../protocol/actions.js';
import { toTokens } from '../../protocol/tokens.js';
import { endCall, rutsOf, startCall } from './apply-calls.js';
import { noteRequest } from './context.js';
import type { LogEvent, Logged } from './log.js';
import { forgiveRepeats } from './loops.js';
import { accountOf, type Charge, meterRequest, type Settlement, UNNAMED_MODEL } from './meter.js';
import { confirmCompaction, confirmUse, type Receipt, takeReceipt } from './receipts.js';
import { recall } from './recent.js';
import { notePrompt, noteReply } from './ruts.js';
import { createSizeTracker, noteSize, sizesOfRequest } from './sizes.js';
import { type Conversation, conversationOf, follows, modelOfUsage, type State } from './state.js';
import { meterTotal } from './totals.js';
import { wasteOfRequest, wasteOfTotal } from './waste.js';

const MAX_GAPS = 20;

export interface Applied {
  charge?: Charge;
  settlement?: Settlement;
  receipt?: Receipt;
}

/** Brings the state up to date with one event. */
export function applyEvent(state: State, event: LogEvent): Applied {
  state.now = Math.max(state.now, event.ts);
  // A recording starts at its first timestamp.
  state.startedAt ||= event.ts;
  state.idleMs = event.type === 'tick' ? event.idle_ms : 0;
  const conversation = conversationOf(state, event.type === 'baseline' ? undefined : event.conversation);
  // A session that an earlier release began has no tracker yet.
  conversation.sizes ??= createSizeTracker();
  conversation.context ??= { tokens: 0 };
  noteSize(conversation.sizes, event);
  switch (event.type) {
    case 'usage':
      return applyUsage(state, conversation, event);
    case 'tool':
      startCall(state, conversation, event);
      return { receipt: confirmUse(state, conversation, event.name) };
    case 'receipt':
      return { receipt: takeReceipt(state, event) };
    case 'tool_result':
      endCall(state, conversation, event);
      break;
    case 'message':
      applyReply(state, conversation, event);
      break;
    case 'outcome':
      applyOutcome(state, conversation, event);
      break;
    case 'goal':
      applyGoal(state, conversation, event);
      break;
    case 'conversation':
      conversation.model = event.model ?? conversation.model;
      if (event.parent !== undefined) conversation.depth = conversationOf(state, event.parent).depth + 1;
      break;
    case 'step':
      state.announcedSteps += 1;
      state.announcedTokens += event.tokens ?? 0;
      conversation.turnOpen = true;
      break;
    case 'experience':
      conversation.experience = event.offers;
      break;
    case 'finding':
      conversation.findings.push(event.message);
      break;
    case 'end':
      conversation.turnOpen = false;
      conversation.running.clear();
      if (conversation.depth === 0) state.lastEnd = { ok: event.ok !== false, error: event.error };
      break;
    default:
      applyRun(state, event);
  }
  return {};
}

function applyRun(state: State, event: LogEvent): void {
  if (event.type === 'start' || event.type === 'hello' || event.type === 'price') state.ladder = undefined;
  switch (event.type) {
    case 'start':
      // A session that outlives its settings starts again with the new ones, and its limits are judged anew.
      state.config = event.config;
      state.edition = event.edition;
      state.stop = undefined;
      break;
    case 'session':
      state.session = event;
      break;
    case 'hello':
      state.hasGreeted = true;
      Object.assign(
        state.offered,
        Object.fromEntries(Object.entries(event).filter(([, value]) => value !== undefined)),
      );
      break;
    case 'price':
      if (event.price) state.prices.set(event.model, event.price);
      else state.prices.delete(event.model);
      break;
    case 'baseline':
      accountOf(state.meter, event.conversation).baseline = event.spend;
      break;
    case 'others':
      if (event.day_start > state.startedAt && event.day_start > state.otherSpend.day_start) {
        state.usdBeforeToday = state.meter.usd;
      }
      state.otherSpend = event;
      break;
    case 'suspended':
      state.suspendedMs = (state.suspendedMs ?? 0) + event.ms;
      break;
    case 'gap':
      if (state.gaps.size < MAX_GAPS) state.gaps.add(event.reason);
      break;
    case 'quota':
      state.quotas.set(event.window ?? '', { used: event.used, resets_at: event.resets_at });
      break;
    case 'memory':
      state.memory = event.memory;
      break;
  }
}

function applyUsage(state: State, conversation: Conversation, usage: Logged<'usage'>): Applied {
  const model = modelOfUsage(state, usage) ?? UNNAMED_MODEL;
  const account = usage.account ?? usage.conversation ?? state.mainId ?? '';
  const reading = { usage, account, model, price: state.prices.get(model) };
  if (usage.scope === 'run' || usage.scope === 'conversation') {
    const metered = meterTotal(state.meter, reading);
    if (metered.charge) metered.charge.waste = wasteOfTotal(conversation.waste);
    return metered;
  }

  conversation.model = usage.model ?? conversation.model;
  const tokens = toTokens(usage);
  const compaction = noteRequest(conversation, tokens, usage.ts);
  conversation.lastRequest = tokens;
  conversation.turnOpen = true;
  const charge = meterRequest(state.meter, reading);
  if (charge) {
    const isSubagent = conversation.depth > 0 || account !== (usage.conversation ?? account);
    charge.waste = wasteOfRequest(conversation.waste, charge, reading.price);
    charge.sizes = sizesOfRequest(conversation.sizes, usage.request, isSubagent ? (usage.conversation ?? account) : '');
  }
  return { charge, receipt: confirmCompaction(state, compaction) ?? confirmUse(state, conversation, usage.model) };
}

function applyOutcome(state: State, conversation: Conversation, outcome: Logged<'outcome'>): void {
  if (outcome.ok) {
    conversation.failure = undefined;
    conversation.failedResources = [];
    return;
  }
  const kind = outcome.cause ?? (outcome.transient ? 'transient' : 'real');
  const last = conversation.lastDecision;
  const isModelsWork = last?.resource === undefined || isModelAction(last.action);
  if (kind === 'real' && !isModelsWork && last.resource !== undefined) {
    // A tool that did not help says nothing against the model.
    conversation.failedResources = [...new Set([...conversation.failedResources, last.resource])];
    conversation.failure = undefined;
    return;
  }
  const named = outcome.decision === undefined ? undefined : recall(state.open, String(outcome.decision));
  const failedModel = (named?.switches ? named.resource : undefined) ?? conversation.rung ?? conversation.model;
  if (kind === 'model_unavailable' && failedModel !== undefined) state.unavailable.add(failedModel);
  const count = conversation.failure?.kind === kind ? conversation.failure.count + 1 : 1;
  conversation.failure = { kind, count, fresh: true };
}

function applyReply(state: State, conversation: Conversation, { hash, text, ts }: Logged<'message'>): void {
  const ruts = rutsOf(state, conversation);
  if (ruts && hash !== undefined) noteReply(ruts, { hash, label: text, ts });
}

function applyGoal(state: State, conversation: Conversation, { text, hash }: Logged<'goal'>): void {
  if (conversation.depth === 0) state.goal = text;
  conversation.turnOpen = true;
  conversation.waste.reads.clear();
  if (state.session.interactive) forgiveRepeats(conversation.window);
  const ruts = rutsOf(state, conversation);
  if (ruts) notePrompt(ruts, hash);
  if (!follows(state)) return;
  Object.assign(conversation, {
    rung: undefined,
    failure: undefined,
    escalations: 0,
    failedResources: [],
    experience: [],
  });
}
