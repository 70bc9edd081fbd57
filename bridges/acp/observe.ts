import type { Host, Session, Visibility } from '../../protocol/bridge.js';
import { Connection } from './connection.js';

/** Sits between an editor and its agent, and changes nothing. */
export function observeConnection(host: Host): Session {
  const connection = new Connection(host);
  return {
    visibility: visibilityOf(connection),
    interactive: true,
    launch: host.command && { command: host.command, stdin: 'relay' },
    decode: (line) => connection.fromAgent(line),
    input: (line) => connection.fromEditor(line),
    finish: () => connection.finish(),
  };
}

export function visibilityOf({ dialect }: Connection): Visibility {
  return {
    usage: 'turn',
    steps: true,
    runningTools: true,
    cost: dialect.reportsCost,
    remedy: 'add --max-steps or --max-time, which also hold inside a turn',
  };
}
