import { isModelAction } from '../../../../protocol/actions.js';
import type { Decision } from '../../../../protocol/decision.js';
import type { Policy } from '../../../controller/policy.js';
import type { RunContext } from '../../../runs/context.js';
import { createRun } from '../../../runs/open-run.js';

const VISIBLE = { usage: 'request', steps: 'inferred', runningTools: true } as const;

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
  const config = {
    ...context.config,
    ladder,
    limits: {},
    max_escalations: ladder.length,
    strategy: 'cheap_first' as const,
  };
  const began = performance.now();
  const run = createRun(context, { policy, config });
  run.start();
  run.record({ type: 'session', bridge: 'native', levers: ['follow'], visibility: VISIBLE, interactive: false });
  run.report({ type: 'hello', models: ladder.map((id) => ({ id })) });
  if (memory !== undefined) run.record({ type: 'memory', memory });
  if (goal !== undefined) run.report({ type: 'goal', text: goal });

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
