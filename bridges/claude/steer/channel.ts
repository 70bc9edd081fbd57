import type { SteeringHost } from '../../../protocol/bridge.js';
import { asObject, asString, type JsonObject } from '../../../protocol/json.js';
import { OwnRequests } from '../../kit/own-requests.js';

export type Reply = { ok: true; body: JsonObject } | { ok: false; error: string; code: string | undefined };

/** Long enough for a start with slow MCP servers, or for the probe of a new model. */
const PATIENCE_MS = 60_000;

/** Requests and replies on Claude Code's stdin and stdout, which the user's own control traffic may share. */
export class Channel {
  readonly own = new OwnRequests();

  constructor(private readonly host: Pick<SteeringHost, 'send'>) {}

  /** Never rejects: silence is an error like any other. With an ID, it is the user's request that goes on. */
  async request(request: JsonObject, patienceMs = PATIENCE_MS, id?: unknown): Promise<Reply> {
    const send = (request_id: unknown): void => this.host.send({ type: 'control_request', request_id, request });
    const reply = (await this.own.ask(send, patienceMs, id)) ?? { error: 'no answer', error_code: 'timeout' };
    if (reply.subtype === 'success') return { ok: true, body: asObject(reply.response) ?? {} };
    return { ok: false, error: asString(reply.error) ?? 'refused', code: asString(reply.error_code) };
  }

  answer(request_id: unknown, response: JsonObject): void {
    this.host.send({ type: 'control_response', response: { subtype: 'success', request_id, response } });
  }

  decline(request_id: unknown, error: string): void {
    this.host.send({ type: 'control_response', response: { subtype: 'error', request_id, error } });
  }
}
