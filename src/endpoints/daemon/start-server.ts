import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { loadSettings, type SettingsPlace } from '../../settings/load.js';
import { DEFAULT_PORT, LOOPBACK, serverSocket } from '../../settings/server/address.js';
import { findServer } from '../../settings/server/find-server.js';
import { withheldNotice } from '../../settings/withheld.js';
import { startLedgerWorker } from '../../store/ledger-port.js';
import { listenOn } from '../../supervisor/transports/listen.js';
import { VERSION } from '../../system/package/paths.js';
import { codeOf, messageOf, SetupError } from '../../system/setup-error.js';
import { hookHandler } from '../hooks/served.js';
import { currentContext } from '../server/current-context.js';
import type { ServerContext } from '../server/route.js';
import { createRouter } from '../server/router.js';
import { type RequestHandlers, socketClients } from '../server/socket.js';
import { loadToken } from '../server/token.js';
import { MOUNTS } from './mounts.js';

export interface ServerOptions extends SettingsPlace {
  /** Default: 8731. With 0, any free one. */
  port?: number;
  warn(message: string): void;
}

export interface RunningServer {
  url: string;
  home: string;
  /** Absent, after a warning, when the system cannot have a socket in the data folder. */
  socket: string | undefined;
  close(): Promise<void>;
}

/** The one server of a data folder: HTTP on 127.0.0.1, and the socket. */
export async function startServer({ port = DEFAULT_PORT, warn, ...place }: ServerOptions): Promise<RunningServer> {
  const loaded = await loadSettings(place);
  const { home } = loaded;
  await refuseSecond(home);
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const notice = withheldNotice(loaded);
  if (notice) warn(notice);
  const ledger = startLedgerWorker(home);
  const closers: (() => unknown)[] = [];
  const runContext = currentContext(place, ledger);
  const server: ServerContext = { loaded, ledger, runContext, warn, onClose: (action) => void closers.push(action) };
  const http = createServer();
  const close = async (): Promise<void> => {
    http.close();
    const results = await Promise.allSettled(closers.splice(0).map(async (action) => action()));
    for (const result of results) if (result.status === 'rejected') warn(messageOf(result.reason));
    http.closeAllConnections();
    await ledger('close', undefined);
  };

  try {
    const routes = (await Promise.all(MOUNTS.map((mount) => mount(server)))).flat();
    http.on('request', createRouter(routes, loadToken(home, warn), warn));
    const url = await listen(http, port);
    return { url, home, socket: await openSocket(server, url), close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function refuseSecond(home: string): Promise<void> {
  const running = await findServer(home);
  if (running)
    throw new SetupError(`a server for ${home} is already running at ${running.url} (process ${running.pid})`);
}

async function listen(http: Server, port: number): Promise<string> {
  await once(http.listen(port, LOOPBACK), 'listening').catch((error) => {
    const cause = codeOf(error) === 'EADDRINUSE' ? 'it is in use' : messageOf(error);
    throw new SetupError(`cannot listen on port ${port} of ${LOOPBACK}: ${cause}; choose another with --port`);
  });
  return `http://${LOOPBACK}:${(http.address() as AddressInfo).port}`;
}

async function openSocket(server: ServerContext, url: string): Promise<string | undefined> {
  const { home } = server.loaded;
  const path = serverSocket(home);
  const handlers: RequestHandlers = new Map([
    ['hook', hookHandler(server)],
    ['status', async () => ({ url, pid: process.pid, version: VERSION })],
  ]);
  try {
    const listener = await listenOn(path, socketClients(server, handlers));
    server.onClose(() => void listener.close());
    return path;
  } catch (error) {
    // Another server may have started in the same moment.
    await refuseSecond(home);
    server.warn(`${messageOf(error)}; serving HTTP only, so hooks work without this server`);
    return undefined;
  }
}
