import type { Host, Session } from '../../protocol/bridge.js';
import { Connection } from './connection.js';

/** Sits between an editor and its agent, and changes nothing. */
export function observeConnection(host: Host, connection = new Connection(host)): Session {
  return {
    visibility: {
      usage: 'turn',
      steps: true,
      runningTools: true,
      cost: connection.dialect.reportsLastRequestOnly,
      remedy: 'add --max-steps or --max-time, which also hold inside a turn',
    },
    interactive: true,
    launch: host.command && { command: host.command, stdin: 'relay' },
    decode: (line) => connection.fromAgent(line),
    input: (line) => connection.fromEditor(line),
    finish: () => connection.finish(),
  };
}
