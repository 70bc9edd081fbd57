import { randomUUID } from 'node:crypto';
import type { SteeringHost } from '../../../protocol/bridge.js';
import { asObject, asString, type JsonObject } from '../../../protocol/json.js';

export type Reply = { ok: true; body: JsonObject } | { ok: false; error: string; code: string | undefined };

/** Long enough for a start with slow MCP servers, or for the probe of a new model. */
const PATIENCE_MS = 60_000;

/** Requests and replies on Claude Code's stdin and stdout, which the user's own control traffic may share. */
export class Channel {
  /** Starts the ID of every request and callback of ours. */
  readonly prefix = `aac-${randomUUID().slice(0, 8)}-`;
  private readonly waiting = new Map<string, (reply: Reply) => void>();
  private count = 0;

  constructor(private readonly host: Pick<SteeringHost, 'send'>) {}

  /** Never rejects: silence is an error like any other. */
  request(request: JsonObject, patienceMs = PATIENCE_MS): Promise<Reply> {
    return this.forward({ type: 'control_request', request_id: `${this.prefix}${++this.count}`, request }, patienceMs);
  }

  /** Sends a whole request line, which may be the user's, and listens for its reply. */
  forward(line: JsonObject, patienceMs = PATIENCE_MS): Promise<Reply> {
    const id = String(line.request_id);
    return new Promise((resolve) => {
      const settle = (reply: Reply): void => {
        clearTimeout(timer);
        this.waiting.delete(id);
        resolve(reply);
      };
      const timer = setTimeout(settle, patienceMs, { ok: false, error: 'no answer', code: 'timeout' }).unref();
      this.waiting.set(id, settle);
      this.host.send(line);
    });
  }

  receive(response: JsonObject): void {
    this.waiting.get(String(response.request_id))?.(
      response.subtype === 'success'
        ? { ok: true, body: asObject(response.response) ?? {} }
        : { ok: false, error: asString(response.error) ?? 'refused', code: asString(response.error_code) },
    );
  }

  isOurs(id: unknown): boolean {
    return asString(id)?.startsWith(this.prefix) ?? false;
  }

  answer(request_id: unknown, response: JsonObject): void {
    this.host.send({ type: 'control_response', response: { subtype: 'success', request_id, response } });
  }

  decline(request_id: unknown, error: string): void {
    this.host.send({ type: 'control_response', response: { subtype: 'error', request_id, error } });
  }
}
