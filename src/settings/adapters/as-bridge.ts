import { readEvent } from '../../../bridges/native/read-event.js';
import type { Bridge, Host } from '../../../protocol/bridge.js';
import type { Adapter } from './adapter.js';
import { inTime, loadAdapters } from './load.js';

/** The installed adapters, ready for a run. One that did not load comes as a bridge that can only say why. */
export async function adapterBridges(home: string): Promise<{ working: Bridge[]; broken: Bridge[] }> {
  const installed = await loadAdapters(home);
  return {
    working: installed.flatMap(({ adapter }) => (adapter ? [withCheckedEvents(adapter)] : [])),
    broken: installed.flatMap(({ name, problem }) => (problem === undefined ? [] : [standIn(name, problem)])),
  };
}

/** No compiler has seen an adapter's events, and one `NaN` would spoil every total after it. */
function withCheckedEvents(adapter: Adapter): Bridge {
  const checked = <Given extends Host>(host: Given): Given => ({
    ...host,
    emit(event) {
      const valid = readEvent(event, host);
      if (valid) host.emit(valid);
    },
  });
  const { observe, steer } = adapter;
  const wrapped: Pick<Bridge, 'observe' | 'steer'> = {
    observe: observe && ((host) => observe.call(adapter, checked(host))),
    steer: steer && ((host) => inTime(steer.call(adapter, checked(host)), 'attach')),
  };
  // An adapter may be an instance of a class, whose methods a spread would lose.
  return Object.assign(Object.create(Object.getPrototypeOf(adapter)), adapter, wrapped);
}

/** The run reports the failure, once, if no other bridge knows the agent. */
function standIn(name: string, problem: string): Bridge {
  const fail = (): never => {
    throw new Error(`${problem}; see \`aac adapter list\``);
  };
  return { name, detectLine: fail, observe: fail };
}
