import type { IncomingMessage, ServerResponse } from 'node:http';
import type { RunContext } from '../../runs/context.js';
import type { LoadedSettings } from '../../settings/loaded.js';
import type { LedgerPort } from '../../store/ledger-port.js';

/** What every part of the server is given. */
export interface ServerContext {
  /** The settings as they were at the start. */
  loaded: LoadedSettings;
  ledger: LedgerPort;
  /** The settings of the server's folder as they are now, ready to open runs. */
  runContext(): Promise<RunContext>;
  /** Tells whoever started the server. */
  warn(message: string): void;
  /** Runs when the server ends, before the store closes. Open responses are cut off after it. */
  onClose(action: () => unknown): void;
}

export type Mount = (server: ServerContext) => readonly Route[] | Promise<readonly Route[]>;

export interface Route {
  /** `GET` also answers `HEAD`. */
  method: 'GET' | 'POST' | 'DELETE';
  /** `:name` matches one segment, and a last `*` matches the rest. The first route that matches is taken. */
  path: string;
  /** `token` is for whatever feeds the loop or changes the store, and `anyone` for what holds no goal. Default: `owner`. */
  access?: 'anyone' | 'owner' | 'token';
  /** It may keep the response open after it returns. An `HttpError` becomes the answer, and any other error a 500. */
  handle(call: Call): unknown;
}

export interface Call {
  request: IncomingMessage;
  response: ServerResponse;
  url: URL;
  params: Readonly<Record<string, string>>;
  /** The body as text. One that is too large is a 413. */
  text(): Promise<string>;
  /** The body as JSON. One that is not is a 400. */
  json(): Promise<unknown>;
}

export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly headers: Readonly<Record<string, string>> = {},
  ) {
    super(message);
  }
}

export function sendJson(response: ServerResponse, value: unknown, status = 200): void {
  response.writeHead(status, { 'content-type': 'application/json; charset=utf-8' }).end(`${JSON.stringify(value)}\n`);
}
