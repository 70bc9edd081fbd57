import type { ControllerConfig, Limits } from '../../controller/config.js';
import type { SystemEvent } from '../../controller/log.js';
import type { Run } from '../../supervisor/loop/run.js';

/** A task starts on the cheapest rung, and may climb them all. */
export function ladderConfig(config: ControllerConfig, ladder: readonly string[], limits: Limits): ControllerConfig {
  return { ...config, ladder, limits, max_escalations: ladder.length, strategy: 'cheap_first' };
}

/** To the controller, a task is an agent whose models are the rungs. */
export function introduceLadder(run: Run, ladder: readonly string[], goal?: string, memory?: SystemEvent): void {
  run.report({ type: 'hello', models: ladder.map((id) => ({ id })), tools: [], subagents: [] });
  if (memory) run.record(memory);
  if (goal !== undefined) run.report({ type: 'goal', text: goal });
}
