import type { EventOf } from '../../../protocol/events.js';
import type { ModelSpend } from '../../controller/log.js';

/** What earlier runs recorded for a conversation. A promise must not reject. */
export type FindBaseline = (bridge: string, conversation: string) => ModelSpend[] | Promise<ModelSpend[]>;

/** Holds a conversation's running totals until it is known how much of them earlier runs have paid. */
export class Baselines {
  readonly #waiting = new Map<string, EventOf<'usage'>[]>();
  readonly #known = new Set<string>();
  readonly #lookUps = new Set<Promise<void>>();

  constructor(
    private readonly find: (conversation: string) => ReturnType<FindBaseline>,
    private readonly release: (conversation: string, spend: ModelSpend[], totals: EventOf<'usage'>[]) => void,
  ) {}

  /** Returns true when the total is taken, to be released later. */
  hold(conversation: string, total: EventOf<'usage'>): boolean {
    if (this.#known.has(conversation)) return false;
    const queue = this.#waiting.get(conversation);
    if (queue) {
      queue.push(total);
      return true;
    }
    this.#waiting.set(conversation, [total]);
    const found = this.find(conversation);
    if (Array.isArray(found)) this.#resolve(conversation, found);
    else {
      const lookUp: Promise<void> = found.then((spend) => {
        this.#lookUps.delete(lookUp);
        this.#resolve(conversation, spend);
      });
      this.#lookUps.add(lookUp);
    }
    return true;
  }

  /** A promise while some totals are held. */
  pending(): Promise<unknown> | undefined {
    return this.#lookUps.size > 0 ? Promise.all(this.#lookUps) : undefined;
  }

  #resolve(conversation: string, spend: ModelSpend[]): void {
    const totals = this.#waiting.get(conversation) ?? [];
    this.#waiting.delete(conversation);
    this.#known.add(conversation);
    this.release(conversation, spend, totals);
  }
}
