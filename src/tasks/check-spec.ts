import type { RunContext } from '../runs/context.js';
import { withheldNotice } from '../settings/withheld.js';
import { SetupError } from '../system/setup-error.js';
import { KINDS } from './kinds.js';
import { MAX_GOAL_BYTES, type TaskSpec } from './spec.js';
import { suggestCheck } from './verifiers/suggest.js';

/** Refuses a task that nothing would check, or whose goal no agent could be given. */
export function checkSpec(context: RunContext, spec: TaskSpec): void {
  if (Buffer.byteLength(spec.goal) > MAX_GOAL_BYTES)
    throw new SetupError(
      `the goal is over ${MAX_GOAL_BYTES} bytes; keep the details in a file, and name that in the goal`,
    );
  if (KINDS[spec.kind].changesFiles && spec.checks.commands.length === 0 && !spec.checks.schema)
    throw new SetupError(missingCheckText(context));
}

export function missingCheckText(context: RunContext): string {
  if (context.withheld.includes('task.verify')) return `there is no check: ${withheldNotice(context)}`;
  const suggestion = suggestCheck(context.cwd);
  const advice = suggestion
    ? `This project seems to test with --verify "${suggestion}"`
    : 'Give one with --verify COMMAND';
  return `there is no check, and aac does not guess one. ${advice}, or set task.verify in aac.yaml`;
}
