import pg from 'pg';

/** How long a server that has been silent gets to show that it is back. */
const PROBE_MS = 1000;
/** Calls that follow each other closely share one probe's answer. */
const PROBE_HOLDS_MS = 250;
/** After this the whole timeout is waited for again, in case the server has only become slow. */
const DOUBTED_FOR_MS = 30_000;

/** A server that has timed out. It is not waited for again and again, and yet its return is seen within a second. */
export class Outage {
  readonly #began = performance.now();
  #probe?: Promise<boolean>;

  constructor(
    readonly failure: Error,
    private readonly url: string,
    private readonly timeoutMs: number,
  ) {}

  async isOver(): Promise<boolean> {
    if (performance.now() - this.#began > DOUBTED_FOR_MS) return true;
    this.#probe ??= this.#answers().finally(() => {
      setTimeout(() => (this.#probe = undefined), PROBE_HOLDS_MS).unref();
    });
    return this.#probe;
  }

  async #answers(): Promise<boolean> {
    const connectionTimeoutMillis = Math.min(PROBE_MS, this.timeoutMs);
    const client = new pg.Client({ connectionString: this.url, connectionTimeoutMillis });
    client.on('error', () => undefined);
    try {
      await client.connect();
      return true;
    } catch (error) {
      // A refusal by the server itself is an answer, and the real call will name it.
      return error instanceof pg.DatabaseError;
    } finally {
      void client.end();
    }
  }
}
