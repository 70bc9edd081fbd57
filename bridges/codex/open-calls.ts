import type { Emit } from './decoder.js';
import type { Call, Result } from './tools.js';

/** More than any step runs at once; it bounds memory on a stream whose calls never complete. */
const MOST_OPEN = 1000;

/** One conversation's calls that have no result yet, so that every call gets exactly one `tool` and one result. */
export class OpenCalls {
  constructor(
    private readonly emit: Emit,
    private readonly conversation: string | undefined,
    private readonly ids = new Set<string>(),
  ) {}

  get size(): number {
    return this.ids.size;
  }

  has(id: string): boolean {
    return this.ids.has(id);
  }

  start(id: string, call: Call): void {
    if (this.ids.has(id)) return;
    if (this.ids.size >= MOST_OPEN) this.abandon();
    this.ids.add(id);
    this.emit({ type: 'tool', conversation: this.conversation, id, ...call });
  }

  complete(id: string, result: Result): void {
    if (this.ids.delete(id)) this.emit({ type: 'tool_result', conversation: this.conversation, id, ...result });
  }

  /** The model has gone on without waiting, so these calls must not look like running tools. */
  abandon(resultOf: (id: string) => Result | undefined = () => undefined): void {
    for (const id of this.ids) this.complete(id, resultOf(id) ?? {});
  }
}
