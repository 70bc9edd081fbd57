import { Readable } from 'node:stream';
import type { Bridge } from '../../../../protocol/bridge.js';
import type { AgentEvent } from '../../../../protocol/events.js';
import { eventsOf, type LogReaders, OpenLog } from '../../../history/import/saved-log.js';
import { SetupError } from '../../../system/setup-error.js';

export interface Recording {
  stream: Readable;
  /** Set when the stream's format is known already. */
  bridge?: Bridge;
  /** The lines of the file, when the stream is made from it. */
  lines?: OpenLog['tally'];
}

/** The events of a log that a bridge's reader claims, as lines, with a bridge that passes them on. */
export function savedSession(path: string, readers: LogReaders, maxLineBytes: number): Recording | undefined {
  const log = new OpenLog(path, true, maxLineBytes);
  try {
    const [name, reader] = log.claimant(readers) ?? [];
    if (name === undefined || reader === undefined) return undefined;
    if (log.tables.length > 0) throw new SetupError('it is a database of many sessions; read it with `aac import`');
    const events = [...reader.sessions(log)].flatMap((session) => [...eventsOf(session)]);
    const lines = events.map((event) => Buffer.from(`${JSON.stringify(event)}\n`));
    return { stream: Readable.from(lines), bridge: passingOn(name, events), lines: log.tally };
  } finally {
    log.close();
  }
}

function passingOn(name: string, events: AgentEvent[]): Bridge {
  const usage = events.filter((event) => event.type === 'usage');
  const hasOnlyTotals = usage.length > 0 && usage.every(({ scope = 'request' }) => scope !== 'request');
  return {
    name,
    observe(host) {
      if (hasOnlyTotals) host.warn('Only a total, and no single request, is recorded in this log.');
      return {
        visibility: { usage: hasOnlyTotals ? 'turn' : 'request', steps: true, runningTools: false },
        decode(event) {
          host.emit(event as AgentEvent);
          return 'known';
        },
      };
    },
  };
}
