import { constants, lstatSync, openSync, statSync, unlinkSync } from 'node:fs';
import { connect, createServer, type Server, Socket } from 'node:net';
import { codeOf, messageOf, SetupError } from '../../system/setup-error.js';

const OWNER_ONLY_UMASK = 0o177;
/** The system would cut a longer path short without a word. */
const MAX_SOCKET_PATH = process.platform === 'linux' ? 107 : 103;

export function isFifo(path: string): boolean {
  return process.platform !== 'win32' && (statSync(path, { throwIfNoEntry: false })?.isFIFO() ?? false);
}

/** Opened without blocking, so that aac can still be interrupted while it waits for a writer. */
export function openFifo(path: string): Socket {
  return new Socket({ fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), readable: true, writable: false });
}

/**
 * Listens on a unix socket that only its owner can open, or on a Windows named pipe. A client is handed over when it
 * has sent something, so a mere probe starts no run.
 */
export async function listenOn(path: string, onClient: (client: Socket, first: Buffer) => void): Promise<Server> {
  const server = createServer({ allowHalfOpen: true }, (client) => {
    const hangUp = (): void => void client.destroy();
    client.on('error', hangUp).once('end', hangUp);
    client.once('data', (first: Buffer) => {
      client.off('end', hangUp).pause().unshift(first);
      onClient(client, first);
    });
  });
  const address = process.platform === 'win32' ? pipeName(path) : path;
  if (process.platform !== 'win32') await removeIfStale(path);
  const umask = process.umask(OWNER_ONLY_UMASK);
  const listening = new Promise<void>((resolve, reject) => server.once('error', reject).listen(address, resolve));
  process.umask(umask);
  await listening.catch((error) => {
    throw new SetupError(`cannot listen on ${path}: ${messageOf(error)}`);
  });
  return server;
}

function pipeName(path: string): string {
  return /^\\\\[.?]\\pipe\\/.test(path) ? path : `\\\\.\\pipe\\${path.replace(/[\\/:]/g, '-')}`;
}

async function removeIfStale(path: string): Promise<void> {
  if (Buffer.byteLength(path) > MAX_SOCKET_PATH) {
    throw new SetupError(`cannot listen on ${path}: a socket's path may have at most ${MAX_SOCKET_PATH} bytes`);
  }
  const existing = lstatSync(path, { throwIfNoEntry: false });
  if (existing === undefined) return;
  if (!existing.isSocket()) throw new SetupError(`cannot listen on ${path}: it exists, and is not a socket or a FIFO`);
  const isStale = await new Promise<boolean>((resolve) => {
    const probe = connect(path, () => {
      probe.destroy();
      resolve(false);
    });
    probe.on('error', (error) => resolve(codeOf(error) === 'ECONNREFUSED'));
  });
  if (!isStale) throw new SetupError(`cannot listen on ${path}: another process is listening there`);
  unlinkSync(path);
}
