import { isModelAction } from '../../../../protocol/actions.js';
import type { Decision } from '../../../../protocol/decision.js';
import type { Policy } from '../../../controller/policy.js';
import type { RunContext } from '../../../runs/context.js';
import { scriptedRun } from '../../../runs/scripted-run.js';
import { introduceLadder, ladderConfig } from '../../ladder/ladder-run.js';

export interface ClimbOptions {
  policy: Policy;
  ladder: readonly string[];
  memory?: unknown;
  goal?: string;
  /** Called once for each rung that the policy chooses. True when the verifier passes its work. */
  attempt(rung: string): boolean;
}

export interface Climb {
  rungs: string[];
  /** Whether the policy threw, hung or gave an answer that was rejected. */
  faulted: boolean;
  /** The controller's own time. */
  overheadMs: number;
}

/** Takes one task through the real controller, as `aac run` does, with `attempt` in the place of an agent. */
export function climb(context: RunContext, { policy, ladder, memory, goal, attempt }: ClimbOptions): Climb {
  const began = performance.now();
  const run = scriptedRun(context, { policy, config: ladderConfig(context.config, ladder, {}) });
  introduceLadder(run, ladder, goal, memory === undefined ? undefined : { type: 'memory', memory });

  const rungs: string[] = [];
  let faulted = false;
  for (let point: 'start' | 'step' = 'start'; ; point = 'step') {
    const made = run.report({ type: 'decide', point });
    faulted ||= made?.fault !== undefined;
    const rung = made && rungChosenBy(made.decision, ladder, rungs);
    if (rung === undefined) break;
    rungs.push(rung);
    const ok = attempt(rung);
    run.report({ type: 'outcome', ok });
    if (ok) break;
  }
  return { rungs, faulted, overheadMs: performance.now() - began };
}

/** A policy with no opinion leaves the ladder to be climbed in order. Naming a rung that has failed ends the task. */
function rungChosenBy({ action, resource }: Decision, ladder: readonly string[], tried: string[]): string | undefined {
  if (action === 'STOP' || action === 'DONE') return undefined;
  return ladder.find((rung) => !tried.includes(rung) && (!isModelAction(action) || rung === resource));
}
