// The hook's thin client reads this file, so it imports next to nothing.
import { join } from 'node:path';

export const DEFAULT_PORT = 8731;
export const LOOPBACK = '127.0.0.1';

/** Where the server of a data folder listens, in the form that `net.connect` takes. */
export function serverSocket(home: string): string {
  const path = join(home, 'aac.sock');
  return process.platform === 'win32' ? `\\\\.\\pipe\\${path.replace(/[\\/:]/g, '-')}` : path;
}

export function tokenPath(home: string): string {
  return join(home, 'token');
}
