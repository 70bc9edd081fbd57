import type { Bridge, Host, LineVerdict, Session } from '../../protocol/bridge.js';
import type { Lever } from '../../protocol/capabilities.js';
import type { JsonObject } from '../../protocol/json.js';
import { withOwnNames } from './foreign-usage.js';
import { readEvent } from './read-event.js';

const ANSWERED_LEVERS: readonly Lever[] = ['follow', 'meter', 'switch', 'nudge', 'veto', 'stop', 'compact'];

/** Agents that speak aac's own protocol. */
export const native: Bridge = {
  name: 'native',
  levers: ANSWERED_LEVERS,
  detectLine: (line) => line.aac === 1,
  observe: observeNative,
};

function observeNative(host: Host): Session {
  let asks = false;
  let awaitsUsage = false;
  let harness: string | undefined;
  return {
    get bridge() {
      return harness;
    },
    visibility: { usage: 'request', steps: 'inferred', runningTools: true, quota: true },
    levers: host.answers ? ANSWERED_LEVERS : ['follow', 'meter'],
    launch: host.command && { command: host.command, stdin: 'relay' },
    decode(line: JsonObject): LineVerdict {
      const event =
        line.aac === 1 ? readEvent(line.type === 'usage' ? withOwnNames(line, host) : line, host) : undefined;
      if (event === undefined) return 'foreign';
      if (event.type === 'hello') harness = event.harness ?? harness;
      if (event.type === 'decide') asks = true;
      if (event.type === 'decide' || event.type === 'tool') awaitsUsage = true;
      else if (event.type === 'usage' || event.type === 'end') awaitsUsage = false;
      host.emit(event);
      return 'known';
    },
    inputEnded: () => true,
    stop: () => asks && host.answers === true,
    finish(): void {
      if (awaitsUsage)
        host.emit({ type: 'gap', reason: 'the stream ended with no usage or `end` after the last step' });
    },
  };
}
