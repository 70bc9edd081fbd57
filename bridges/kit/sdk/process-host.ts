import type { SteeringHost } from '../../../protocol/bridge.js';
import type { AgentEvent, EventOf } from '../../../protocol/events.js';
import { addTokens, toTokens } from '../../../protocol/tokens.js';
import { Recent } from '../recent.js';
import { hostOn, type Link } from './link.js';
import type { SpawnOptions, Steering } from './steered-process.js';

type Total = EventOf<'usage'>;
type Pipes = Pick<SteeringHost, 'send' | 'print' | 'endInput' | 'interrupt'> & { turnEnded(): void };

/** The latest running total of each conversation and model in a run. */
const totalsOfRuns = new WeakMap<Link, Recent<Total>>();

/** The host of a harness that an SDK has started. Its run may hold other processes, before it and beside it. */
export function processHost(
  { link, bridge, agent, ladder }: Omit<Steering, 'link'> & { link: Link },
  { command, args, cwd = process.cwd(), env }: SpawnOptions,
  { turnEnded, ...pipes }: Pipes,
): SteeringHost {
  let models = ladder;
  let isStopped = false;
  const host = hostOn(link, ladder, () => ({ agent, harness: bridge.name, models: models.map((id) => ({ id })) }));
  const withEarlier = totalsCarriedOver(link);
  const unavailable = (): never => {
    throw new Error('this is not available to a harness that an SDK has started');
  };
  return {
    ...host,
    ...pipes,
    command: [command, ...args],
    cwd,
    env,
    mayVeto: true,
    emit(event: AgentEvent): void {
      if (event.type === 'end') turnEnded();
      if (event.type !== 'hello')
        host.emit(event.type === 'usage' && event.scope === 'run' ? withEarlier(event) : event);
      else {
        // A pin would hold for the whole run, so the model becomes this process's only one instead.
        if (event.pinned_model !== undefined) models = [event.pinned_model];
        host.emit({ ...event, agent, harness: bridge.name, pinned_model: undefined });
      }
    },
    async decide(request) {
      const decision = await host.decide(request);
      if (decision.action === 'STOP' && !isStopped) host.warn(`stopped the agent: ${decision.reason}`);
      isStopped ||= decision.action === 'STOP';
      return decision;
    },
    readInput: unavailable,
    scratchFolder: unavailable,
    builtFile: unavailable,
    serveHooks: unavailable,
  };
}

/** A process's totals start at zero, also when it resumes a conversation that this run has paid for before. */
function totalsCarriedOver(link: Link): (total: Total) => Total {
  const latest = totalsOfRuns.get(link) ?? new Recent<Total>();
  totalsOfRuns.set(link, latest);
  const earlier = new Map<string, Total | undefined>();
  return (total) => {
    const key = `${total.conversation}\n${total.model}`;
    if (!earlier.has(key)) earlier.set(key, latest.get(key));
    const before = earlier.get(key);
    const cost_usd = total.cost_usd === undefined ? undefined : total.cost_usd + (before?.cost_usd ?? 0);
    const sum = { ...total, ...addTokens(toTokens(before), toTokens(total)), cost_usd };
    latest.set(key, sum);
    return sum;
  };
}
