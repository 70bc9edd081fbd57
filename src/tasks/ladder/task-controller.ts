import type { MadeDecision } from '../../controller/advance.js';
import type { Limits } from '../../controller/config.js';
import type { RunContext } from '../../runs/context.js';
import { playAgent } from '../../runs/scripted-run.js';
import { preview } from '../../supervisor/loop/digest.js';
import type { Run } from '../../supervisor/loop/run.js';
import type { TaskLearning } from '../learning/policy/task-learning.js';
import type { TaskSpec } from '../spec.js';
import type { Attempt } from '../state.js';
import { decisive } from '../verifiers/checks.js';
import { introduceLadder, ladderConfig } from './ladder-run.js';

/** The attempts' own runs meter every step, so no limit is blind here. */
const VISIBLE = { steps: true, cost: true, quota: true };

/** The context of a task's own run, to which the task looks like an agent that asks for each rung. */
export function controllerContext(
  context: RunContext,
  spec: TaskSpec,
  learning: TaskLearning,
  { max_idle, ...limits }: Limits,
): RunContext {
  const ladder = spec.ladder.map(({ id }) => id);
  const config = {
    ...ladderConfig(context.config, ladder, limits),
    fallback_models: [],
    warn_at: null,
    enforce_stop: false,
  };
  return { ...context, config, policy: learning.policy };
}

export function introduceTask(run: Run, spec: TaskSpec, learning: TaskLearning): void {
  playAgent(run, { bridge: 'task', visibility: VISIBLE });
  const ladder = spec.ladder.map(({ id }) => id);
  introduceLadder(run, ladder, spec.goal, learning.memory);
  for (const warning of learning.warnings) run.warn(warning);
}

export function askForNext(run: Run, isFirst: boolean): MadeDecision {
  const made = run.report({ type: 'decide', point: isFirst ? 'start' : 'step' });
  if (made === undefined) throw new Error('the controller did not answer');
  return made;
}

export function giveReceipt(run: Run, { decision }: MadeDecision, refusal?: string): void {
  if (decision.fallback) return;
  run.report({ type: 'receipt', decision: decision.id, status: refusal ? 'refused' : 'applied', detail: refusal });
}

/** A FAIL that is worth a repair is only a finding: the rung has not failed yet. */
export function reportVerdict(run: Run, attempt: Attempt, mayRepair: boolean): void {
  const detail = decisive(attempt.evidence)?.detail ?? '';
  if (mayRepair) return void run.record({ type: 'finding', message: preview(detail) });
  const isUnavailable = attempt.cause === 'model_unavailable';
  run.report({
    type: 'outcome',
    ok: attempt.verdict === 'PASS',
    transient: attempt.verdict === 'INCONCLUSIVE' && !isUnavailable,
    cause: isUnavailable ? 'model_unavailable' : undefined,
    detail,
  });
}
