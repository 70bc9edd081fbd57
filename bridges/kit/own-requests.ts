import { randomUUID } from 'node:crypto';
import type { JsonObject } from '../../protocol/json.js';

/** aac's own requests on a channel that it shares with the user's client, and the responses that it waits for. */
export class OwnRequests {
  /** No client picks this, so the client's IDs need no translation. */
  private readonly prefix = `aac-${randomUUID().slice(0, 8)}-`;
  private readonly waiting = new Map<unknown, (response?: JsonObject) => void>();
  private count = 0;

  newId(): string {
    return `${this.prefix}${++this.count}`;
  }

  isOurs(id: unknown): boolean {
    return typeof id === 'string' && id.startsWith(this.prefix);
  }

  /** Sends a request, and gives its response. It never rejects: `undefined` means that none came in time. */
  ask(send: (id: unknown) => void, patienceMs: number, id: unknown = this.newId()): Promise<JsonObject | undefined> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.answer(id), patienceMs).unref();
      this.waiting.set(id, (response) => {
        clearTimeout(timer);
        resolve(response);
      });
      send(id);
    });
  }

  /** Takes a response. Tells whether it is to one of aac's own requests, and so not for the client to see. */
  answer(id: unknown, response?: JsonObject): boolean {
    this.waiting.get(id)?.(response);
    this.waiting.delete(id);
    return this.isOurs(id);
  }

  /** No more responses will come. */
  close(): void {
    for (const id of this.waiting.keys()) this.answer(id);
  }
}
