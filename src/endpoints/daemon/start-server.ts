import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { loadSettings, type SettingsPlace } from '../../settings/load.js';
import { DEFAULT_PORT, LOOPBACK, serverSocket } from '../../settings/server/address.js';
import { findServer, type ServerStatus } from '../../settings/server/find-server.js';
import { withheldNotice } from '../../settings/withheld.js';
import { startLedgerWorker } from '../../store/ledger-port.js';
import { listenOn } from '../../supervisor/transports/listen.js';
import { VERSION } from '../../system/package/paths.js';
import { codeOf, messageOf, SetupError } from '../../system/setup-error.js';
import { hookHandler } from '../hooks/served.js';
import { createGate } from '../server/access.js';
import { currentContext } from '../server/current-context.js';
import { findOwnerCheck, type OwnerCheck } from '../server/peer.js';
import type { ServerContext } from '../server/route.js';
import { createRouter } from '../server/router.js';
import { createSignIns } from '../server/sign-in.js';
import { type RequestHandlers, socketClients } from '../server/socket.js';
import { loadToken } from '../server/token.js';
import { MOUNTS } from './mounts.js';

export interface ServerOptions extends SettingsPlace {
  /** Default: 8731. With 0, any free one. */
  port?: number;
  platform?: NodeJS.Platform;
  warn(message: string): void;
}

export interface RunningServer extends ServerStatus {
  home: string;
  /** Absent, after a warning, when the system cannot have a socket in the data folder. */
  socket: string | undefined;
  close(): Promise<void>;
}

/** The one server of a data folder: HTTP on 127.0.0.1, and the socket. */
export async function startServer({
  port = DEFAULT_PORT,
  platform,
  warn,
  ...place
}: ServerOptions): Promise<RunningServer> {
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
    const token = loadToken(home, warn);
    const signIns = createSignIns(token);
    const listening = listen(http, port);
    const readers = listening.then((actual) => chooseReaders(server, actual, platform));
    const gate = createGate({ token, signIns, admits: async (connection) => (await readers)(connection) });
    http.on('request', createRouter([signIns.route, ...routes], gate, warn));
    await readers;
    const url = `http://${LOOPBACK}:${await listening}`;
    const status = { url, pid: process.pid, version: VERSION, needsToken: loaded.settings.server.require_token };
    return { ...status, home, socket: await openSocket(server, status), close };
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

async function listen(http: Server, port: number): Promise<number> {
  await once(http.listen(port, LOOPBACK), 'listening').catch((error) => {
    const cause = codeOf(error) === 'EADDRINUSE' ? 'it is in use' : messageOf(error);
    throw new SetupError(`cannot listen on port ${port} of ${LOOPBACK}: ${cause}; choose another with --port`);
  });
  return (http.address() as AddressInfo).port;
}

/** Who may read goals and diffs without the token. */
async function chooseReaders(server: ServerContext, port: number, platform?: NodeJS.Platform): Promise<OwnerCheck> {
  if (server.loaded.settings.server.require_token) return async () => false;
  const isOwner = await findOwnerCheck(port, platform);
  if (isOwner) return isOwner;
  server.warn(
    'this system does not say who is connected, so other users of this machine can read goals and diffs from the server; `server: {require_token: true}` in aac.yaml shuts them out',
  );
  return async () => true;
}

async function openSocket(server: ServerContext, status: ServerStatus): Promise<string | undefined> {
  const { home } = server.loaded;
  const path = serverSocket(home);
  const handlers: RequestHandlers = new Map([
    ['hook', hookHandler(server)],
    ['status', async () => status],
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
