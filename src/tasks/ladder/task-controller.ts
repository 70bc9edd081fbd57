import type { MadeDecision } from '../../controller/advance.js';
import type { Limits } from '../../controller/config.js';
import type { RunContext } from '../../runs/context.js';
import { preview } from '../../supervisor/loop/digest.js';
import type { Run } from '../../supervisor/loop/run.js';
import type { TaskLearning } from '../learning/policy/task-learning.js';
import type { TaskSpec } from '../spec.js';
import type { Attempt } from '../state.js';
import { decisive } from '../verifiers/checks.js';

/** The attempts' own runs meter every step, so no limit is blind here. */
const VISIBLE = { usage: 'request', steps: true, runningTools: true, cost: true, quota: true } as const;

/** The context of a task's own run, to which the task looks like an agent that asks for each rung. */
export function controllerContext(
  context: RunContext,
  spec: TaskSpec,
  learning: TaskLearning,
  { max_idle, ...limits }: Limits,
): RunContext {
  const ladder = spec.ladder.map(({ id }) => id);
  const config = {
    ...context.config,
    ladder,
    limits,
    max_escalations: ladder.length,
    strategy: 'cheap_first' as const,
    fallback_models: [],
    warn_at: null,
    enforce_stop: false,
  };
  return { ...context, config, policy: learning.policy };
}

export function introduceTask(run: Run, spec: TaskSpec, learning: TaskLearning): void {
  run.record({ type: 'session', bridge: 'task', levers: ['follow'], visibility: VISIBLE, interactive: false });
  run.report({ type: 'hello', models: spec.ladder.map(({ id }) => ({ id })), tools: [], subagents: [] });
  if (learning.memory) run.record(learning.memory);
  run.report({ type: 'goal', text: spec.goal });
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
