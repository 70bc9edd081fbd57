import type { IncomingMessage } from 'node:http';
import { HttpError } from './route.js';

/** Any port, so that a forwarded one works. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i;

/** Keeps web pages out: those of another origin, and those whose own name has been pointed at this machine. */
export function refuseForeign({ headers, method }: IncomingMessage): void {
  const { host = '', origin } = headers;
  if (!LOOPBACK_HOST.test(host)) throw new HttpError(403, 'the Host must be 127.0.0.1 or localhost');
  if (origin !== undefined && origin !== `http://${host.toLowerCase()}`) {
    throw new HttpError(403, 'requests from another origin are refused');
  }
  // A script tag or a frame sends no Origin. Following a link is harmless.
  const isFromElsewhere = ['cross-site', 'same-site'].includes(String(headers['sec-fetch-site']));
  const isLink = method === 'GET' && headers['sec-fetch-dest'] === 'document';
  if (isFromElsewhere && !isLink) throw new HttpError(403, 'requests from another site are refused');
}
