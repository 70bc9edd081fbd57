import { KINDS } from '../kinds.js';
import type { Attempt } from '../state.js';
import type { Conclusion, Task } from '../task.js';
import { decisive } from '../verifiers/checks.js';

const EXIT_NOT_STARTED = [126, 127];

export function passed({ state }: Task, winner: Attempt): Conclusion {
  return { status: KINDS[state.spec.kind].success, winner };
}

/** The end that a signal, `aac stop` or a limit has put to the task, if any. */
export function haltedConclusion({ interrupted, run, budget }: Task): Conclusion | undefined {
  if (interrupted.aborted) return { status: 'interrupted' };
  const stop = budget.reached() ?? run.state.stop;
  return stop && { status: 'stopped', stop };
}

/** The end that an INCONCLUSIVE attempt puts to the task. Only a provider's trouble is the controller's to answer. */
export function concludeAfter(task: Task, attempt: Attempt): Conclusion | undefined {
  const { cause, summary, evidence } = attempt;
  if (cause === null || cause === 'provider' || cause === 'model_unavailable') return undefined;
  const detail = decisive(evidence)?.detail;
  if (task.signal.aborted || cause === 'limit')
    return haltedConclusion(task) ?? { status: 'stopped', stop: summary?.stop };
  if (cause === 'question') return { status: 'asked' };
  if (cause === 'quota') return { status: 'gave_up', stop: summary?.stop };
  if (cause !== 'permission' && cause !== 'agent') return { status: 'inconclusive', detail };
  return { status: 'blocked', detail, exitCode: EXIT_NOT_STARTED.find((code) => code === summary?.exit_code) };
}
