import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { redact } from '../../system/redaction/redact.js';
import { messageOf } from '../../system/setup-error.js';
import type { Gate } from './access.js';
import { parseBody, readBody } from './body.js';
import { refuseForeign } from './guard.js';
import { HttpError, type Route, sendJson } from './route.js';

/** A route may replace any of them. */
const DEFAULT_HEADERS = new Map([
  ['cache-control', 'no-store'],
  ['content-security-policy', "default-src 'none'; frame-ancestors 'none'"],
  ['cross-origin-resource-policy', 'same-origin'],
  ['referrer-policy', 'same-origin'],
  ['x-content-type-options', 'nosniff'],
]);

/** This is the boundary at which a route fails: its client gets the reason, and the server goes on. */
export function createRouter(routes: readonly Route[], gate: Gate, warn: (text: string) => void): RequestListener {
  return (request, response) => {
    response.setHeaders(DEFAULT_HEADERS);
    dispatch(routes, gate, request, response).catch((error) => {
      const failure = error instanceof HttpError ? error : new HttpError(500, redact(messageOf(error)));
      if (failure !== error) warn(`${request.method} ${request.url} failed: ${failure.message}`);
      if (response.headersSent) return void response.destroy();
      sendJson(
        response.setHeaders(new Map(Object.entries(failure.headers))),
        { error: failure.message },
        failure.status,
      );
    });
  };
}

async function dispatch(
  routes: readonly Route[],
  gate: Gate,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  refuseForeign(request);
  const address = `http://${request.headers.host}${request.url}`;
  if (!request.url?.startsWith('/') || !URL.canParse(address)) throw new HttpError(400, 'the address is not valid');
  const url = new URL(address);
  const matches = routes.flatMap((route) => {
    const params = matchPath(route.path, url.pathname);
    return params ? [{ route, params }] : [];
  });
  if (matches.length === 0) throw new HttpError(404, `there is nothing at ${url.pathname}`);
  const match = matches.find(({ route }) => route.method === (request.method === 'HEAD' ? 'GET' : request.method));
  if (match === undefined) {
    const allow = [...new Set(matches.map(({ route }) => route.method))].join(', ');
    throw new HttpError(405, `${url.pathname} takes ${allow}`, { allow });
  }
  await gate(request, match.route.access);
  const text = (): Promise<string> => readBody(request);
  const json = async (): Promise<unknown> => parseBody(await text());
  await match.route.handle({ request, response, url, params: match.params, text, json });
}

function matchPath(pattern: string, path: string): Record<string, string> | undefined {
  const [wanted, given] = [pattern.split('/'), path.split('/')];
  const params: Record<string, string> = {};
  for (const [index, part] of wanted.entries()) {
    const segment = given[index];
    if (segment === undefined) return undefined;
    if (part === '*') return { ...params, '*': decodeSegment(given.slice(index).join('/')) };
    if (part.startsWith(':') && segment !== '') params[part.slice(1)] = decodeSegment(segment);
    else if (part !== segment) return undefined;
  }
  return wanted.length === given.length ? params : undefined;
}

function decodeSegment(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    throw new HttpError(400, 'the address has a bad percent escape');
  }
}
