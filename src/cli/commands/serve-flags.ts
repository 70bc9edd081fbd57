import * as z from 'zod';
import { type RunningServer, startServer } from '../../endpoints/daemon/start-server.js';
import { DEFAULT_PORT } from '../../settings/server/address.js';
import { exitCodeOfSignal, onEndingSignal } from '../../system/signals.js';
import { plainLine } from '../../system/text/plain-text.js';
import { readFlag, TRUST_OPTION, textFlag } from '../flags.js';
import { note } from '../output.js';

const MAX_PORT = 65_535;

const portNumber = z
  .string()
  .refine((text) => /^\d+$/.test(text) && Number(text) <= MAX_PORT, `expected a port from 0 to ${MAX_PORT}`)
  .transform(Number);

export const SERVER_OPTIONS = {
  port: textFlag(`The port on 127.0.0.1; 0 takes any free one [default: ${DEFAULT_PORT}]`),
  ...TRUST_OPTION,
};

/** Runs the server until aac is told to end, and gives the exit code. */
export async function serveUntilSignal(
  flags: { port?: string; trust?: string },
  started: (server: RunningServer) => unknown,
): Promise<number> {
  const server = await startServer({
    cwd: process.cwd(),
    env: process.env,
    trust: flags.trust,
    port: readFlag('--port', portNumber, flags.port),
    warn: (message) => note(plainLine(message)),
  });
  const told = new Promise<NodeJS.Signals>((resolve) => onEndingSignal(resolve));
  try {
    await started(server);
    return exitCodeOfSignal(await told);
  } finally {
    await server.close();
  }
}
