import { toTokens } from '../../protocol/tokens.js';
import { baseCost } from '../controller/cost.js';
import type { RunContext } from '../runs/context.js';
import type { RungOutcome } from '../store/task-records/records.js';
import { redact } from '../system/redaction/redact.js';
import { repositoryOf } from '../system/repository.js';
import { plural } from '../system/text/units.js';
import { KINDS } from './kinds.js';
import { storedOutcomes } from './learning/outcomes/sources.js';
import { climb } from './learning/policy/climb.js';
import { startLearning } from './learning/policy/task-learning.js';
import { priceForEstimates } from './results/rung-price.js';
import { meanUsd } from './results/top-rung.js';
import type { RungSpec, TaskSpec } from './spec.js';
import { locateCheckout } from './workspaces/base.js';
import { surveyFor } from './workspaces/open-site.js';

/** A guess at a small task of some twenty steps, for a rung with no history. */
const TYPICAL_TASK = toTokens({ input: 2000, cache_write: 40_000, cache_read: 500_000, output: 8000 });

export interface PlannedRung {
  rung: string;
  agent: string;
  /** Of one task on this rung. */
  expected_usd: number | null;
  expected_success: number;
  basis: 'history' | 'list_price' | 'unknown';
  priced_as?: string;
  /** How many earlier tasks of this repository it has worked on. */
  tasks: number;
}

export interface Plan {
  goal: string;
  plan: 'direct' | 'loop' | 'search';
  reasons: string[];
  policy: string;
  rungs: PlannedRung[];
  /** An estimate. Null when a rung has neither a history nor a known price. */
  expected_usd: number | null;
  checks: string[];
  carried: string[];
  left_behind: string[];
}

/** What a task would do. It runs nothing and writes nothing. */
export async function planTask(context: RunContext, spec: TaskSpec): Promise<Plan> {
  const { goal, bestOf, repairs, checks } = spec;
  const ladder = spec.ladder.map(({ id }) => id);
  const survey = spec.inPlace ? undefined : await surveyFor(context, await locateCheckout(spec.cwd, context.env), spec);
  const { policy, memory } = await startLearning(context, { id: goal, ladder, goal, policyFlag: spec.policy });
  const order = climb(context, { policy, ladder, goal, memory: memory?.memory, attempt: () => false }).rungs;
  const history = storedOutcomes(context.home, repositoryOf(spec.cwd).identity);

  const chosen = (order.length > 0 ? order : ladder).flatMap((id) => spec.ladder.find((rung) => rung.id === id) ?? []);
  const rungs = chosen.map((rung) => planRung(context, rung, history, bestOf));
  const skipped = ladder.filter((id) => !chosen.some((rung) => rung.id === id));
  const mayRepeat = (rungs.length > 1 || repairs > 0) && spec.maxAttempts !== 1;
  const reasons = [
    bestOf > 1 && `${bestOf} candidates work side by side on each rung, and the first to pass cancels the rest`,
    !mayRepeat && 'there is one attempt and no repair',
    mayRepeat && repairs > 0 && `a FAIL goes back to the same conversation, up to ${plural(repairs, 'time')} a rung`,
    mayRepeat && rungs.length > 1 && 'the next rung starts only after a verified failure',
    KINDS[spec.kind].changesFiles &&
      ladder.length > 1 &&
      !spec.skipsReview &&
      `${ladder.at(-1)} reviews a lower rung's work if no test proves it, which costs extra`,
    skipped.length > 0 && `the policy skips ${skipped.join(', ')}`,
    spec.reuse && 'a matching earlier result is tried first, at no cost',
  ].filter((reason) => typeof reason === 'string');
  return {
    goal: redact(goal),
    plan: bestOf > 1 ? 'search' : mayRepeat ? 'loop' : 'direct',
    reasons,
    policy: policy.name,
    rungs,
    expected_usd: rungs.reduceRight<number | null>(
      (later, { expected_usd, expected_success }) =>
        later === null || expected_usd === null ? null : expected_usd + (1 - expected_success) * later,
      0,
    ),
    checks: checks.commands.map(redact),
    carried: survey?.carried ?? [],
    left_behind: survey?.leftBehind ?? [],
  };
}

export function planRung(
  { prices }: RunContext,
  rung: RungSpec,
  history: readonly RungOutcome[],
  bestOf: number,
): PlannedRung {
  const own = history.filter((outcome) => outcome.rung === rung.id);
  const measured = meanUsd(own);
  const priced = measured === undefined ? priceForEstimates(prices, rung) : undefined;
  const usd = measured ?? (priced && baseCost(TYPICAL_TASK, priced.price));
  return {
    rung: rung.id,
    agent: rung.agent,
    expected_usd: usd === undefined ? null : usd * bestOf,
    // Laplace's rule: one half with no history.
    expected_success: (own.filter(({ verified }) => verified).length + 1) / (own.length + 2),
    basis: measured !== undefined ? 'history' : priced ? 'list_price' : 'unknown',
    priced_as: priced?.standIn,
    tasks: own.length,
  };
}
