import { randomBytes } from 'node:crypto';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentProcess } from '../agent-process.js';
import type { Connection } from '../connection.js';
import { InputRelay } from '../streams/input-relay.js';
import { OutputPump } from '../streams/output-pump.js';
import { listenOn } from './listen.js';

const DRAIN_MS = 1000;

export interface AgentSocket {
  path: string;
  /** Resolves when the last lines of an agent that has exited are read. */
  drained(): Promise<unknown>;
  close(): void;
}

/**
 * The native protocol for an agent that needs its stdin and stdout for its user. Each of its processes may connect,
 * and all of them share the run.
 */
export async function openAgentSocket(
  connection: Connection,
  maxLineBytes: number,
  agent: () => AgentProcess | undefined,
): Promise<AgentSocket | undefined> {
  const { run } = connection;
  const path = join(tmpdir(), `aac-${randomBytes(8).toString('hex')}`);
  const clients = new Map<Socket, Promise<void>>();

  function serve(client: Socket): void {
    // The command has turned out to be a harness, and this is one of its tools.
    if (!connection.maySpeakProtocol) return void client.destroy();
    if (!run.state.hasGreeted && !run.state.asks) agent()?.releaseInput();
    const answers = new InputRelay(client);
    const reply = (line: string): boolean => {
      agent()?.touch();
      return answers.send(line);
    };
    const { ended } = new OutputPump(client, {
      sink: undefined,
      filter: false,
      maxLineBytes,
      line: (text) => connection.line(text, reply) !== 'hidden',
      oversize: () => connection.oversize(),
      active: () => agent()?.touch(),
      backlog: () => run.backlog(),
    });
    clients.set(client, ended);
    client.once('close', () => clients.delete(client));
    void ended.then(() => client.end());
  }

  try {
    const server = await listenOn(path, serve);
    return {
      path,
      drained: () => Promise.race([Promise.all(clients.values()), sleep(DRAIN_MS, undefined, { ref: false })]),
      close() {
        server.close();
        for (const client of clients.keys()) client.destroy();
      },
    };
  } catch {
    // Most commands never ask for the socket, and one that does can still use stdout and stdin.
    return undefined;
  }
}
