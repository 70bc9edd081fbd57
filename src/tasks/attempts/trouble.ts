import type { Summary } from '../../../protocol/summary.js';
import { isOutOfScope, type ToolScope } from '../../controller/tool-scope.js';
import { stopText } from '../../system/text/summary-text.js';
import type { Attempt, Trouble } from '../state.js';
import type { Witness } from './witness.js';

export const INTERRUPTED: Trouble = { cause: 'interrupted', detail: 'it was interrupted' };
export const CANCELLED: Trouble = { cause: 'cancelled', detail: 'it was cancelled, because another candidate passed' };

/** What went wrong in an agent's run that says nothing of the model. A loop, or a crash in mid-work, does. */
export function troubleOf(summary: Summary, witness: Witness, error: string | undefined): Trouble | undefined {
  const { stop, status, steps, tool_calls, exit_code } = summary;
  if (stop?.reason === 'loop' || stop?.reason === 'policy') return undefined;
  if (stop) return { cause: stop.reason === 'quota' ? 'quota' : 'limit', detail: stopText(stop) };
  if (status === 'interrupted') return INTERRUPTED;
  const { failure, spokeSinceFailure } = witness;
  if (failure && (status === 'failed' || !spokeSinceFailure)) {
    const cause = failure.cause === 'model_unavailable' ? failure.cause : 'provider';
    return {
      cause,
      detail: `${cause === 'provider' ? 'the provider failed' : 'the model is unavailable'}: ${failure.detail ?? error ?? 'no reason given'}`,
    };
  }
  if (status !== 'failed' || steps + tool_calls > 0) return undefined;
  return { cause: 'agent', detail: `the agent did no work: ${error ?? `it exited with ${exit_code}`}` };
}

/** No larger model gets past the harness's permissions. What a stage's own `scope` denied is the model's fault. */
export function permissionTrouble({ trajectory, changes, agent }: Attempt, scope?: ToolScope): Trouble | undefined {
  const denied = trajectory.filter(
    (call) => call.denied && call.kind !== 'read' && call.kind !== 'delegate' && !isOutOfScope(scope, call),
  );
  const allowed = trajectory.filter((call) => !call.denied && call.ok !== false && call.kind !== 'read');
  // With no call allowed, a change is the harness's own, as to its settings file.
  const couldEdit = allowed.some(({ kind }) => kind === 'edit') || (changes.length > 0 && allowed.length > 0);
  if (denied.length === 0 || couldEdit) return undefined;
  const tools = [...new Set(denied.map(({ name }) => name))].join(', ');
  const remedy = "allow edits in the harness's own settings, or with its flags after `--`";
  return {
    cause: 'permission',
    detail: `${agent} changed nothing, because its permissions denied ${tools}; ${remedy}`,
  };
}
