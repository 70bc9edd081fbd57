import { type Action, MODEL_ACTIONS, type Tier } from '../../protocol/actions.js';
import type { SubagentOffer, ToolOffer } from '../../protocol/capabilities.js';
import { compactionPrices } from './compaction.js';
import { MAX_DEPTH } from './config.js';
import { coldStepCost, warmStepCost } from './cost.js';
import { priceOf, type Rung } from './ladder.js';
import type { Candidate, Situation } from './policy.js';
import type { Conversation, State } from './state.js';

/** Priors, not measurements: they only fill `expected_success`. */
const TIER_SUCCESS: Record<Tier, number> = { small: 0.7, large: 0.85, frontier: 0.95 };
const PLAIN_ACTIONS = ['CONTINUE', 'NUDGE', 'RETRY', 'DONE', 'STOP', 'FALLBACK_TO_HARNESS'] as const;

/** Everything that could be decided now, with what is advertised but not allowed marked as `blocked`. */
export function actionSpace(
  state: State,
  conversation: Conversation,
  ladder: Rung[],
  situation: Situation,
): Candidate[] {
  const { weights, fallback_models } = state.config;
  const candidates: Candidate[] = [];
  const compaction = compactionPrices(state, conversation, situation);
  const offer = (action: Action, resource: SubagentOffer, expected_success: number, blocked?: string): Candidate => {
    const candidate = createCandidate(action, weights[action], expected_success);
    candidate.resource = resource.id;
    candidate.matches = meetsNeed(resource, situation.needs);
    candidate.blocked =
      blocked ?? (conversation.failedResources.includes(resource.id) ? 'failed_last_time' : undefined);
    candidates.push(candidate);
    return candidate;
  };
  const offerModel = (rung: Rung): Candidate => {
    const blocked = modelBlock(state, conversation, rung, situation);
    const candidate = offer(MODEL_ACTIONS[rung.tier], rung, TIER_SUCCESS[rung.tier], blocked);
    const price = priceOf(state, rung.id);
    const last = situation.point === 'subagent' ? undefined : conversation.lastRequest;
    candidate.tier = rung.tier;
    candidate.later_usd = price && warmStepCost(last, price);
    candidate.next_usd = rung.id === situation.rung ? candidate.later_usd : price && coldStepCost(last, price);
    if (price && rung.id !== situation.rung) candidate.compaction_gain_usd = compaction?.gain(price);
    return candidate;
  };

  for (const known of conversation.experience) offer('REUSE_EXPERIENCE', known, known.confidence);
  for (const tool of toolsOf(state)) {
    if (tool.deterministic) offer('CALL_DETERMINISTIC_TOOL', tool, 0.99, denial(state, tool.id));
    else offer('CALL_TOOL', tool, 0.9, denial(state, tool.id));
  }
  for (const rung of ladder) offerModel(rung);
  for (const id of fallback_models) {
    if (isAdvertised(state, id))
      offerModel(ladder.find((rung) => rung.id === id) ?? { id, tier: 'large' }).standby = true;
  }
  for (const subagent of subagentsOf(state)) {
    offer(
      'DELEGATE_SUBAGENT',
      subagent,
      0.8,
      isTooDeep(state, conversation) ? 'max_depth' : denial(state, subagent.id),
    );
  }
  if (compaction) {
    const prices = { next_usd: compaction.usd, compaction_gain_usd: compaction.gain() };
    candidates.push({ ...createCandidate('COMPACT', weights.COMPACT, 0.9), ...prices });
  }
  for (const action of PLAIN_ACTIONS)
    candidates.push(createCandidate(action, weights[action], action === 'DONE' ? 1 : 0.5));
  return candidates;
}

/** A denial by the agent or by the user's settings holds, whatever the other says. */
export function isPermitted({ offered, config }: State, id: string): boolean {
  const { allow, deny } = offered.permissions ?? {};
  const forbids = (list: readonly SubagentOffer[] | undefined): boolean =>
    list?.some((resource) => resource.id === id && resource.permitted === false) ?? false;
  const isForbidden = [offered.tools, offered.subagents, offered.models, config.tools, config.subagents, config.models];
  return !isForbidden.some(forbids) && !deny?.includes(id) && (allow === undefined || allow.includes(id));
}

export function isTooDeep(state: State, conversation: Conversation): boolean {
  return state.config.depth + conversation.depth >= MAX_DEPTH;
}

/** Every candidate has every field, because code that meets objects of one shape stays optimised. */
function createCandidate(action: Action, weight: number, expected_success: number): Candidate {
  return {
    action,
    resource: undefined,
    weight,
    matches: false,
    expected_success,
    blocked: undefined,
    tier: undefined,
    later_usd: undefined,
    next_usd: undefined,
    compaction_gain_usd: undefined,
    standby: undefined,
  };
}

function meetsNeed({ id, capabilities }: SubagentOffer, needs: string | undefined): boolean {
  return needs !== undefined && (id === needs || (capabilities?.includes(needs) ?? false));
}

function denial(state: State, id: string): string | undefined {
  return isPermitted(state, id) ? undefined : 'not_permitted';
}

function toolsOf({ offered, config }: State): readonly ToolOffer[] {
  return offered.tools ?? config.tools;
}

function subagentsOf({ offered, config }: State): readonly SubagentOffer[] {
  return offered.subagents ?? config.subagents;
}

function isAdvertised({ offered }: State, id: string): boolean {
  return !offered.models?.length || offered.models.some((model) => model.id === id);
}

function modelBlock(state: State, conversation: Conversation, rung: Rung, situation: Situation): string | undefined {
  const { pinned_model, permissions } = state.offered;
  const isForbidden = state.config.models.some((model) => model.id === rung.id && model.permitted === false);
  if (rung.permitted === false || isForbidden || permissions?.deny?.includes(rung.id)) return 'not_permitted';
  if (state.unavailable.has(rung.id)) return 'unavailable';
  if (pinned_model !== undefined) return situation.follows && rung.id === pinned_model ? undefined : 'model_pinned';
  if (rung.id === situation.rung || situation.point === 'subagent') return undefined;
  if (conversation.frozen) return 'switch_was_rejected';
  const { levers } = state.session;
  if (!situation.follows && conversation.depth > 0) return 'inside_subagent';
  // An observed run gets its switches as advice; a steered one that cannot switch must not wait for one.
  const isSteered = levers.some((lever) => lever !== 'meter' && lever !== 'follow');
  return isSteered && !levers.includes('switch') && !levers.includes('effort') ? 'no_switch_lever' : undefined;
}
