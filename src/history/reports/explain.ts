import { advance } from '../../controller/advance.js';
import { type Alternative, alternativesOf } from '../../controller/alternatives.js';
import type { Policy, Situation } from '../../controller/policy.js';
import { createState, stepCount } from '../../controller/state.js';
import type { Database } from '../../store/database.js';
import { familyOf, wholeOf } from '../../store/run-family.js';
import { eventsOf, isAttempt, listDecisions, type StoredDecision, type StoredRun } from '../../store/run-queries.js';

export interface ExplainedDecision extends StoredDecision {
  /** The run's steps and dollars when it was made. Those of a task are its attempts', over all its resumes. */
  step: number;
  spent_usd: number;
  /** The latest tool call before it. */
  after?: string;
  /** What the policy saw. Absent when a limit or a permission decided. */
  situation?: Omit<Situation, 'memory'>;
  alternatives: Alternative[];
}

/** A run's decisions, each with what the policy saw. Empty for a run that was imported or pruned. */
export function explainRun(db: Database, run: StoredRun): ExplainedDecision[] {
  const stored = new Map(listDecisions(db, { run, limit: -1 }).map((decision) => [decision.seq, decision]));
  const state = createState();
  const policy = recordedPolicy(() => stored.get(state.decisions.total + 1));
  const explained: ExplainedDecision[] = [];
  const attempts = run.bridge === 'task' ? familyOf(db, wholeOf(db, run)).filter(isAttempt) : [];
  let after: string | undefined;
  for (const event of eventsOf(db, run)) {
    if (event.type === 'tool') after = `${event.name} ${event.preview}`.trim();
    const { made } = advance(state, event, policy);
    const decision = made && stored.get(made.seq);
    if (!decision) continue;
    const { input } = made;
    const earlier = attempts.flatMap(({ started_at, summary }) => (started_at < decision.ts && summary ? summary : []));
    explained.push({
      ...decision,
      step: earlier.reduce((sum, { steps }) => sum + steps, stepCount(state)),
      spent_usd: earlier.reduce((sum, { cost }) => sum + (cost.usd ?? 0), state.meter.usd),
      after,
      situation: input && withoutMemory(input.situation),
      alternatives: input ? alternativesOf(input, decision) : [],
    });
    after = undefined;
  }
  return explained;
}

/** Answers as the run's own policy did, so that explaining runs none of its code, which may have changed since. */
function recordedPolicy(next: () => StoredDecision | undefined): Policy {
  return { name: 'recorded', decide: () => next() ?? { action: 'FALLBACK_TO_HARNESS', reason: 'not_recorded' } };
}

function withoutMemory({ memory: _, ...situation }: Situation): Omit<Situation, 'memory'> {
  return situation;
}
