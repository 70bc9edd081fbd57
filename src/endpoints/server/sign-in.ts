import { createHmac, randomBytes } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { HttpError, type Route } from './route.js';
import { isSameSecret } from './token.js';

const TICKET_LIFE_MS = 300_000;
const SECRET_BYTES = 32;

export interface SignIns {
  /** Exchanges a link's ticket for a cookie that lets a browser read until the server ends. */
  route: Route;
  has(request: IncomingMessage): boolean;
}

/** Other users can see a browser's command line, so the link holds a ticket that works once, and not the token. */
export function signInLink(url: string, token: string, now = Date.now()): string {
  return `${url}/sign-in?ticket=${ticketOf(token, now)}`;
}

export function createSignIns(token: string): SignIns {
  const startedAt = Date.now();
  const secret = randomBytes(SECRET_BYTES).toString('base64url');
  const spent = new Set<string>();
  // A browser keeps one set of cookies for all ports.
  const cookieFor = (request: IncomingMessage): string => `aac-${request.socket.localPort}=${secret}`;
  const has: SignIns['has'] = (request) =>
    (request.headers.cookie ?? '').split(/; */).some((cookie) => isSameSecret(cookie, cookieFor(request)));
  const isUsable = (ticket: string): boolean => {
    const madeAt = Number.parseInt(ticket, 10);
    const isFresh = madeAt >= Math.max(startedAt, Date.now() - TICKET_LIFE_MS);
    return isFresh && !spent.has(ticket) && isSameSecret(ticket, ticketOf(token, madeAt));
  };

  const handle: Route['handle'] = ({ request, response, url }) => {
    const ticket = url.searchParams.get('ticket') ?? '';
    if (isUsable(ticket)) spent.add(ticket);
    else if (!has(request)) throw new HttpError(401, 'this link is used or out of date; run `aac dashboard` again');
    response.writeHead(303, { location: '/', 'set-cookie': `${cookieFor(request)}; HttpOnly; SameSite=Strict` }).end();
  };
  return { route: { method: 'GET', path: '/sign-in', access: 'anyone', handle }, has };
}

function ticketOf(token: string, madeAt: number): string {
  return `${madeAt}.${createHmac('sha256', token).update(String(madeAt)).digest('base64url')}`;
}
