import type { Policy } from '../../../controller/policy.js';
import type { RunContext } from '../../../runs/context.js';
import { scriptedRun } from '../../../runs/scripted-run.js';
import { introduceLadder, ladderConfig } from '../../ladder/ladder-run.js';
import { nextStep } from '../../ladder/next-step.js';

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
    const step = made && nextStep(made, { tried: new Set(rungs) });
    if (step?.kind !== 'start') break;
    rungs.push(step.rung);
    const ok = attempt(step.rung);
    run.report({ type: 'outcome', ok });
    if (ok) break;
  }
  return { rungs, faulted, overheadMs: performance.now() - began };
}
