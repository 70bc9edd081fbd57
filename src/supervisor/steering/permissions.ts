import type { Bridge } from '../../../protocol/bridge.js';
import type { DecisionRequest } from '../../../protocol/events.js';
import type { ControllerConfig } from '../../controller/config.js';
import { follows, type State } from '../../controller/state.js';
import type { Run } from '../loop/run.js';

/** The tools and sub-agents that the settings do not permit. */
export function forbiddenIn({ tools, subagents }: ControllerConfig): string[] {
  return [...tools, ...subagents].filter(({ permitted }) => permitted === false).map(({ id }) => id);
}

/** Starting a sub-agent that is not permitted is logged, and vetoed, as a call of it. */
export function asCallIfForbidden(request: DecisionRequest, { config }: State): DecisionRequest {
  const isForbidden = request.point === 'subagent' && forbiddenIn(config).includes(request.needs ?? '');
  return isForbidden ? { ...request, point: 'tool' } : request;
}

/** A user who forbids something must hear that nothing will keep the agent from it. */
export function warnIfUnenforced(run: Run, bridge: Bridge, isSteering: boolean): void {
  const forbidden = forbiddenIn(run.state.config);
  if (forbidden.length === 0 || follows(run.state) || run.state.session.levers.includes('veto')) return;
  const remedy = !isSteering && bridge.levers?.includes('veto') ? 'add --steer' : "use the agent's own permissions";
  run.warn(
    `aac cannot enforce \`permitted: false\` (${forbidden.join(', ')}), because it cannot veto a call in this ${bridge.name} run; ${remedy}`,
  );
}
