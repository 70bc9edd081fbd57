import { randomUUID } from 'node:crypto';
import type { LineVerdict, SteeringHost } from '../../../protocol/bridge.js';
import type { JsonObject } from '../../../protocol/json.js';

/** The way to the app server, shared with its client: aac's own requests, and a gate that keeps the client's in order. */
export class AppLink {
  /** No client picks this, so its IDs need no translation. */
  private readonly prefix = `aac-${randomUUID()}-`;
  private readonly waiting = new Map<unknown, (response: JsonObject) => void>();
  private readonly queue: JsonObject[] = [];
  private count = 0;
  private holds = 0;
  private inputEnded = false;

  constructor(
    private readonly host: SteeringHost,
    /** Gives a client's line as the server should get it, or `undefined` when it will be sent later. */
    private readonly prepare: (line: JsonObject) => JsonObject | undefined,
    private readonly onSent: (line: JsonObject) => void,
  ) {}

  /** The callback runs before the server's next line is read. */
  request(method: string, params: JsonObject, onResponse: (response: JsonObject) => void = () => {}): void {
    const id = `${this.prefix}${++this.count}`;
    this.waiting.set(id, onResponse);
    this.send({ id, method, params });
  }

  /** Whether this line answers one of aac's requests. */
  receive(line: JsonObject): boolean {
    const onResponse = line.method === undefined ? this.waiting.get(line.id) : undefined;
    if (!onResponse) return false;
    this.waiting.delete(line.id);
    onResponse(line);
    return true;
  }

  send(line: JsonObject): void {
    this.onSent(line);
    this.host.send(line);
  }

  fromClient(line: JsonObject): LineVerdict {
    // The server may be waiting for a response, so only requests stand in line.
    if (this.holds > 0 && line.method !== undefined) {
      this.queue.push(line);
      return 'hidden';
    }
    const prepared = this.prepare(line);
    if (prepared === line) {
      this.onSent(line);
      return 'known';
    }
    if (prepared) this.send(prepared);
    return 'hidden';
  }

  hold(): void {
    this.holds += 1;
  }

  release(): void {
    this.holds -= 1;
    while (this.holds === 0 && this.queue.length > 0) {
      const prepared = this.prepare(this.queue.shift() ?? {});
      if (prepared) this.send(prepared);
    }
    if (this.holds === 0 && this.inputEnded) this.host.endInput();
  }

  /** Whether the server's stdin must stay open for lines that are held. */
  endInput(): boolean {
    this.inputEnded = true;
    return this.holds > 0;
  }
}
