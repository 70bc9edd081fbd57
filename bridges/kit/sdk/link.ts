import { setTimeout as sleep } from 'node:timers/promises';
import type { Decision } from '../../../protocol/decision.js';
import type { AgentEvent, DecisionRequest, EventOf } from '../../../protocol/events.js';
import type { PilotHost } from '../pilot.js';

const FLUSH_PATIENCE_MS = 1000;

/** A run of aac, as the agent's own process sees it. Both `createRuntime` and `createClient` give one. */
export interface Link {
  emit(event: AgentEvent): void;
  decide(request?: Omit<DecisionRequest, 'id'>): Promise<Decision>;
  flush?(): Promise<void>;
  summary?(): { run: string };
}

type Offer = Omit<EventOf<'hello'>, 'type'>;

/** Several agents may share a run, and a `hello` holds for all of them. */
const offers = new WeakMap<Link, string>();

/** What a pilot needs of a link. Each question and each usage is preceded by this agent's `offer`, if another's holds. */
export function hostOn(link: Link, ladder: readonly string[], offer: () => Offer): PilotHost {
  const greet = (): void => {
    const hello = { type: 'hello', models: ladder.map((id) => ({ id })), provider: '', ...offer() } as const;
    const text = JSON.stringify(hello);
    if (offers.get(link) !== text) link.emit(hello);
    offers.set(link, text);
  };
  return {
    ladder,
    warn,
    emit(event) {
      if (event.type === 'usage') greet();
      link.emit(event);
    },
    decide(request) {
      greet();
      return link.decide(request);
    },
  };
}

/** For the end of a turn, after which the program may exit at once. */
export async function save(link: Link): Promise<void> {
  if (link.flush) await Promise.race([link.flush(), sleep(FLUSH_PATIENCE_MS, undefined, { ref: false })]);
}

export function warn(message: string): void {
  process.stderr.write(`aac: ${message}\n`);
}
