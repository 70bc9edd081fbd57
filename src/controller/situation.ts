import type { DecisionRequest } from '../../protocol/events.js';
import { lowestThreshold } from './compaction.js';
import { currentRung, type Rung } from './ladder.js';
import { type Gauge, gauges, isDollarCap } from './limits.js';
import { currentLoop, stalledCall } from './loops.js';
import type { Situation } from './policy.js';
import { type Conversation, follows, type State, stepCount } from './state.js';

/** With nothing better to go by, a run is expected to last as long again, and at least this many steps. */
const MIN_EXPECTED_STEPS = 10;

export type Question = Omit<DecisionRequest, 'point'> & { point: Situation['point']; asked: boolean };

/** What a policy may know when it answers one question. */
export function situationOf(state: State, conversation: Conversation, ladder: Rung[], question: Question): Situation {
  const { config } = state;
  const steps = stepCount(state);
  const all = gauges(state);
  const stepsAllowed = (config.limits.max_steps ?? Number.POSITIVE_INFINITY) - steps;
  const { failure } = conversation;
  const { tokens, prefix = 0, lacksGoal } = conversation.context;
  const mayRemind = conversation.depth === 0 && state.goal !== undefined && state.session.levers.includes('nudge');
  return {
    point: question.point,
    needs: question.needs,
    goal: state.goal,
    follows: question.asked && follows(state),
    steps,
    remaining_steps: Math.min(question.remaining_steps ?? Math.max(MIN_EXPECTED_STEPS, steps), stepsAllowed),
    rung: follows(state) && state.asks ? conversation.rung : currentRung(conversation, ladder),
    previous_rung: conversation.previousRung,
    ladder_is_given: config.ladder.length > 0,
    escalations_left: config.max_escalations - conversation.escalations,
    strategy: config.strategy,
    has_edited: conversation.hasEdited,
    failure: failure?.fresh ? { kind: failure.kind, count: failure.count } : undefined,
    ended_ok: question.point === 'end' ? state.lastEnd?.ok : undefined,
    loop: currentLoop(conversation.window),
    stalled_on: stalledCall(conversation.window, conversation.switchedAt),
    findings: conversation.findings.slice(),
    review_due: conversation.reviewDue,
    context: config.tuned && { tokens, lowest_threshold: lowestThreshold(prefix) },
    goal_due: config.tuned && mayRemind && lacksGoal,
    // Before the first request there is nothing to wrap up, and the first model must be chosen.
    near_limit: conversation.depth === 0 && question.point !== 'start' && steps > 0 ? nearLimit(state, all) : undefined,
    usd_left: dollarsLeft(all),
    memory: state.memory,
  };
}

function dollarsLeft(all: Gauge[]): number | undefined {
  let least: number | undefined;
  for (const { name, limit, used } of all) if (isDollarCap(name)) least = Math.min(least ?? Infinity, limit - used);
  return least;
}

function nearLimit({ config, warnedOfLimit, session }: State, all: Gauge[]): Gauge | undefined {
  const share = config.warn_at;
  if (share === null || warnedOfLimit || !session.levers.includes('nudge')) return undefined;
  return all.find(({ name, used, limit }) => name !== 'max_idle' && used >= limit * share);
}
