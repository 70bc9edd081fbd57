import type { LineVerdict, SteeringHost } from '../../../protocol/bridge.js';
import { asObject, type JsonObject } from '../../../protocol/json.js';
import { OwnRequests } from '../../kit/own-requests.js';
import type { AppStream } from '../app-stream.js';

const PATIENCE_MS = 30_000;

/** The way to the app server, shared with its client: aac's own requests, and a gate that keeps the client's in order. */
export class AppLink {
  readonly own = new OwnRequests();
  private readonly queue: JsonObject[] = [];
  private holds = 0;
  private inputEnded = false;

  constructor(
    private readonly host: SteeringHost,
    private readonly stream: AppStream,
    /** Gives a client's line as the server should get it, or `undefined` when it will be sent later. */
    private readonly prepare: (line: JsonObject) => JsonObject | undefined,
  ) {}

  /** Gives the result, if there is one. */
  async request(method: string, params: JsonObject): Promise<JsonObject | undefined> {
    return asObject((await this.own.ask((id) => this.send({ id, method, params }), PATIENCE_MS))?.result);
  }

  send(line: JsonObject): void {
    this.stream.input(line);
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
      this.stream.input(line);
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
