import { GOAL_REMINDER } from '../compaction.js';
import type { Policy, PolicyInput, Proposal } from '../policy.js';
import { compactFirst } from './compaction-rule.js';
import { answerFailure } from './failure-rule.js';
import { answerLoop } from './loop-rule.js';
import { chooseResource } from './resource-rule.js';
import { rungsOf } from './routing.js';

/** The shipped policy. The first rule with an answer wins. */
export const rulePolicy: Policy = {
  name: 'rules',
  version: '1',
  decide(input: PolicyInput): Proposal {
    const { point, loop } = input.situation;
    if (point === 'final' && loop?.kind === 'reply') return answerLoop(input) ?? finish(input);
    if (point === 'end' || point === 'final') return answerFailure(input) ?? finish(input);
    if (point === 'subagent') return chooseResource(input) ?? goOn(input);
    const proposal = answerLoop(input) ?? answerFailure(input) ?? inform(input) ?? chooseResource(input);
    return compactFirst(input, proposal ?? goOn(input));
  },
};

function finish({ situation }: PolicyInput): Proposal {
  if (situation.point === 'final' && situation.review_due) {
    const message = 'You took over from another model. Check your answer against the task once, and fix what is wrong.';
    return { action: 'NUDGE', reason: 'review_after_fallback', message };
  }
  return { action: 'DONE', reason: situation.ended_ok === false ? 'agent_reported_failure' : 'agent_finished' };
}

function inform({ situation: { findings, near_limit, goal_due } }: PolicyInput): Proposal | undefined {
  if (goal_due) return { action: 'NUDGE', reason: 'goal_after_compaction', message: GOAL_REMINDER };
  if (findings.length > 0) return { action: 'NUDGE', reason: 'checker_findings', message: findings.join('\n\n') };
  if (near_limit === undefined) return undefined;
  const percent = Math.floor((100 * near_limit.used) / near_limit.limit);
  const message = `This run has used ${percent}% of its limit (${near_limit.name}) and ends at it. Wrap up: finish the current change and say what is left.`;
  return { action: 'NUDGE', reason: `near_${near_limit.name}`, message };
}

function goOn(input: PolicyInput): Proposal {
  const { follows, loop } = input.situation;
  if (loop?.response) return { action: 'CONTINUE', reason: `watching_loop_${loop.response}` };
  return { action: 'CONTINUE', reason: follows && rungsOf(input).length === 0 ? 'no_models_advertised' : 'on_track' };
}
