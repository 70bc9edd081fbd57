import type { Visibility } from '../../protocol/bridge.js';
import type { Lever } from '../../protocol/capabilities.js';
import type { Run, RunOptions } from '../supervisor/loop/run.js';
import type { RunContext } from './context.js';
import { createRun } from './open-run.js';

/** The agent that a script plays. Default: a native one that reports each request and follows every decision. */
export interface Role {
  bridge?: string;
  levers?: Lever[];
  visibility?: Partial<Visibility>;
}

/** A started run with no agent and no store. The caller reports what an agent would. */
export function scriptedRun(context: RunContext, options: Partial<RunOptions> = {}, role: Role = {}): Run {
  const run = createRun(context, options);
  run.start();
  playAgent(run, role);
  return run;
}

export function playAgent(run: Run, { bridge = 'native', levers = ['follow'], visibility }: Role): void {
  const visible: Visibility = { usage: 'request', steps: 'inferred', runningTools: true, ...visibility };
  run.record({ type: 'session', bridge, levers, visibility: visible, interactive: false });
}
