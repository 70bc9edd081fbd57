import { isModelAction } from '../../../protocol/actions.js';
import type { Decision } from '../../../protocol/decision.js';
import type { DecisionRequest } from '../../../protocol/events.js';
import { fallbackDecision } from '../../../protocol/fallback.js';
import { withFields } from '../../../protocol/json.js';
import { precedesRequest } from '../../controller/advance.js';
import type { Checker } from '../../settings/schema.js';
import { messageOf } from '../../system/setup-error.js';
import type { Run } from '../loop/run.js';
import type { CheckPlace } from './checkers.js';
import { createGoalKeeper } from './goal-keeper.js';
import { asCallIfForbidden } from './permissions.js';

/** Gives its answer at once unless something must be awaited first. It never throws or rejects. */
export type Decider = (request: DecisionRequest) => Decision | Promise<Decision>;

/** Answers an agent that is waiting: usage is counted, checkers have run and the gate is passed before it decides. */
export function createDecider(run: Run, checkers: readonly Checker[], place: Omit<CheckPlace, 'warn'>): Decider {
  const written = new Map<string | undefined, Set<string>>();
  // The main conversation may be named in one event and not in the next.
  const keyOf = (conversation: string | undefined): string | undefined =>
    conversation === run.state.mainId ? undefined : conversation;
  if (checkers.length > 0) {
    run.watch({
      name: 'checker',
      logged({ event }) {
        if (event.type !== 'tool' || event.kind !== 'edit') return;
        const key = keyOf(event.conversation);
        written.set(key, new Set([...(written.get(key) ?? []), ...(event.paths ?? [])]));
      },
    });
  }

  const withGoal = createGoalKeeper(run);
  const decideNow = (request: DecisionRequest): Decision => {
    const decision = run.report(
      withFields(asCallIfForbidden(request, run.state), { type: 'decide' } as const),
    )?.decision;
    if (decision?.reason === 'model_unavailable' && isModelAction(decision.action)) {
      run.warn(`${[...run.state.unavailable].join(', ')} is unavailable; falling back to ${decision.resource}`);
    }
    return decision ? withGoal(decision) : fallbackDecision(request.id ?? 'aac-0', 'no_objection');
  };
  const decideAfterGate: Decider = (request) => {
    const waiting = precedesRequest(request.point ?? 'step') ? run.gate?.() : undefined;
    return waiting ? waiting.then(() => decideNow(request)) : decideNow(request);
  };
  const check = async (conversation: string | undefined, paths: Set<string>): Promise<void> => {
    written.delete(keyOf(conversation));
    const { runCheckers } = await import('./checkers.js');
    const findings = await runCheckers(checkers, [...paths], { ...place, warn: (message) => run.warn(message) });
    for (const message of findings) run.record({ type: 'finding', conversation, message });
  };

  return (request) => {
    const paths = (request.point ?? 'step') === 'step' ? written.get(keyOf(request.conversation)) : undefined;
    const counting = run.counting();
    if (paths === undefined && counting === undefined) return decideAfterGate(request);
    return Promise.all([counting, paths && check(request.conversation, paths)])
      .catch((error) => run.warn(`a checker failed: ${messageOf(error)}`))
      .then(() => decideAfterGate(request));
  };
}
