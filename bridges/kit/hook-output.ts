// The dialect in which most harnesses' hooks answer. None of these ever allows a tool call.
import type { JsonObject } from '../../protocol/json.js';
import type { Helm } from './helm.js';

/** The output that ends the harness, if its helm has been told to stop. */
export function halt(helm: Helm): JsonObject | undefined {
  const reason = helm.takeStop();
  return reason === undefined ? undefined : { continue: false, stopReason: `aac: ${reason}` };
}

export function denyTool(permissionDecisionReason: string): JsonObject {
  return { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason } };
}
