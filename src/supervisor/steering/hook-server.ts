import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import type { HookEndpoint } from '../../../protocol/bridge.js';
import { type JsonObject, parseObject } from '../../../protocol/json.js';
import { packageFile } from '../../system/package/paths.js';
import { hookLine } from '../../system/shell-words.js';
import { Framer } from '../streams/framing.js';

export interface HookServerOptions {
  run: string;
  /** Owner-only, which keeps the socket in it private. */
  folder: string;
  maxLineBytes: number;
  /** Never rejects. */
  answer(payload: JsonObject): Promise<JsonObject>;
}

/** A run's socket for hooks and plugins: one JSON line in, one out. */
export async function serveHooks(options: HookServerOptions): Promise<HookEndpoint & { close(): void }> {
  const socket = process.platform === 'win32' ? `\\\\.\\pipe\\aac-${options.run}` : join(options.folder, 'hooks');
  const connections = new Set<Socket>();
  const server = createServer({ allowHalfOpen: true }, (connection) => {
    connections.add(connection);
    connection.on('close', () => connections.delete(connection));
    answerLines(connection, options);
  });
  await new Promise<void>((resolve, reject) => server.once('error', reject).listen(socket, resolve));
  const command = [process.execPath, packageFile('dist/hook-client.cjs'), socket];
  return {
    socket,
    command,
    shellCommand: hookLine(command),
    close() {
      server.close();
      for (const connection of connections) connection.destroy();
    },
  };
}

/** Answers each JSON line of a connection with one line, in order. */
export function answerLines(
  connection: Socket,
  { maxLineBytes, answer }: Pick<HookServerOptions, 'maxLineBytes' | 'answer'>,
): void {
  let replied: Promise<unknown> = Promise.resolve();
  const reply = (payload: JsonObject | undefined): void => {
    const answered = payload ? answer(payload) : {};
    replied = replied.then(async () => connection.write(`${JSON.stringify(await answered)}\n`));
  };
  const framer = new Framer(maxLineBytes, {
    line: (text) => reply(parseObject(text)),
    oversize: () => reply(undefined),
  });
  connection.on('data', (chunk: Buffer) => framer.write(chunk));
  connection.on('end', () => void replied.then(() => connection.end()));
  // A harness may kill its hook at any moment.
  connection.on('error', () => connection.destroy());
}
