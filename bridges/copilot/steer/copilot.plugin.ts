import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { parseObject } from '../../../protocol/json.js';
import type { CopilotSession } from './extension-api.js';
import { HeldSession } from './held-session.js';

/** The extension of a steered run. It listens before it joins, because Copilot starts its turn as soon as it has joined. */
export default async function start(
  joinSession: (options: object) => Promise<CopilotSession>,
  { socket, relay }: { socket: string; relay: string },
): Promise<void> {
  let held: Promise<HeldSession> | undefined;
  const server = createServer({ allowHalfOpen: true }, (connection) => {
    createInterface({ input: connection.on('error', () => connection.destroy()) }).once('line', async (line) => {
      const output = await held?.then((session) => session.answer(parseObject(line) ?? {})).catch(() => undefined);
      connection.end(`${JSON.stringify(output ?? {})}\n`);
    });
  });
  // Copilot may have restarted the extension.
  if (process.platform !== 'win32') rmSync(relay, { force: true });
  await once(server.listen(relay).unref(), 'listening');
  held = joinSession({}).then((session) => new HeldSession(session, socket));
  await held;
}
