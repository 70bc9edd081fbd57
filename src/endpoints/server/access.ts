import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import type { OwnerCheck } from './peer.js';
import { HttpError, type Route } from './route.js';
import type { SignIns } from './sign-in.js';
import { isSameSecret } from './token.js';

export interface AccessOptions {
  token: string;
  signIns: SignIns;
  /** Says whether a client may read without the token. */
  admits: OwnerCheck;
}

/** Throws a 401 unless the client may use a route. */
export type Gate = (request: IncomingMessage, access: Route['access']) => Promise<void>;

const SEND_TOKEN = 'send "Authorization: Bearer TOKEN", with the file `token` of the data folder';

export function createGate({ token, signIns, admits }: AccessOptions): Gate {
  const admitted = new WeakSet<Socket>();
  const isAdmitted = async (socket: Socket): Promise<boolean> => {
    const { remoteAddress: clientAddress = '', remotePort: clientPort = 0, localPort: serverPort = 0 } = socket;
    if (!admitted.has(socket) && (await admits({ clientAddress, clientPort, serverPort }))) admitted.add(socket);
    return admitted.has(socket);
  };

  return async (request, access = 'owner') => {
    const given = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '';
    if (access === 'anyone' || isSameSecret(given, token)) return;
    if (access === 'owner' && (signIns.has(request) || (await isAdmitted(request.socket)))) return;
    const remedy =
      access === 'token'
        ? SEND_TOKEN
        : `only this server's owner may read this; run \`aac dashboard\`, or ${SEND_TOKEN}`;
    throw new HttpError(401, remedy, { 'www-authenticate': 'Bearer' });
  };
}
