import { resolve } from 'node:path';
import type { Decision } from '../../../../protocol/decision.js';
import type { Experience } from '../../../../protocol/experience.js';
import type { Logged } from '../../../controller/log.js';
import { type Conversation, conversationOf, follows } from '../../../controller/state.js';
import type { Entry, RunObserver } from '../../../supervisor/loop/observer.js';
import type { Run } from '../../../supervisor/loop/run.js';
import type { LedgerReply } from '../../ledger-calls.js';
import type { LedgerPort } from '../../ledger-port.js';
import { mayHaveExperience } from '../marker.js';

/** Half of what the client waits for an answer. After it the decision is made without experience. */
const PATIENCE_MS = 1000;
/** A prior, not a measurement. */
const CONFIDENCE = 0.9;
const MAX_FETCHABLE = 8;

/** One conversation's goal, and the reuse that was decided for it. */
interface Pursuit {
  reuse?: { decision: Decision['id']; experience: string; isLatest: boolean; wasFetched: boolean };
}

/** Looks up each goal of a native agent, offers what fits, and passes the agent's verdict on to the store. */
export class ExperienceOffers implements RunObserver {
  readonly name = 'experience store';
  readonly #pursuits = new WeakMap<Conversation, Pursuit>();
  readonly #folders = new WeakMap<Conversation, string>();
  readonly #hasNoneHere: boolean;
  #judging?: Promise<unknown>;

  constructor(
    private readonly run: Run,
    private readonly port: LedgerPort,
    private readonly place: { home: string; cwd: string },
  ) {
    this.#hasNoneHere = !mayHaveExperience(place.home, place.cwd);
  }

  logged({ event, source, made }: Entry): void {
    const { state } = this.run;
    if (!follows(state) || !state.session.levers.includes('switch') || source === undefined) return;
    const conversation = conversationOf(state, event.conversation);
    if (source.type === 'conversation' && source.cwd)
      this.#folders.set(conversation, resolve(this.place.cwd, source.cwd));
    if (source.type === 'goal') this.#lookUp(conversation, source.conversation, source.text);
    const pursuit = this.#pursuits.get(conversation);
    if (pursuit === undefined) return;
    if (made?.decision.action === 'REUSE_EXPERIENCE' && made.decision.resource !== undefined) {
      pursuit.reuse = {
        decision: made.decision.id,
        experience: made.decision.resource,
        isLatest: true,
        wasFetched: false,
      };
    }
    const { reuse } = pursuit;
    if (reuse === undefined) return;
    if (made && conversation.lastDecision?.action !== 'REUSE_EXPERIENCE') reuse.isLatest = false;
    const isRefused =
      event.type === 'receipt' && event.status === 'refused' && isSameId(event.decision, reuse.decision);
    // An agent that does not know the action asks a model instead, and that model's failure is not the experience's.
    const isPassedOver = event.type === 'usage' && !reuse.wasFetched;
    if (isRefused || isPassedOver) pursuit.reuse = undefined;
    else if (event.type === 'fetch') reuse.wasFetched ||= event.experience === reuse.experience;
    else if (event.type === 'outcome') this.#judge(pursuit, event);
  }

  async finished(): Promise<void> {
    await this.#judging;
  }

  #lookUp(conversation: Conversation, id: string | undefined, goal: string): void {
    const cwd = this.#folders.get(conversation) ?? this.#folders.get(this.run.state.main) ?? this.place.cwd;
    const pursuit: Pursuit = {};
    this.#pursuits.set(conversation, pursuit);
    if (this.#hasNoneHere && cwd === this.place.cwd) return;
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<undefined>((giveUp) => {
      timer = setTimeout(() => giveUp(undefined), PATIENCE_MS);
    });
    const offering = Promise.race([this.port('recall', { cwd, goal }), late]).then((reply) => {
      clearTimeout(timer);
      const found = reply && this.#valueOf(reply);
      if (found && this.#pursuits.get(conversation) === pursuit) this.#offer(found, id);
    });
    this.run.awaitBeforeDeciding(offering);
  }

  #offer(experience: Experience, conversation: string | undefined): void {
    const { fetchable } = this.run;
    fetchable.delete(experience.id);
    fetchable.set(experience.id, experience);
    for (const id of [...fetchable.keys()].slice(0, -MAX_FETCHABLE)) fetchable.delete(id);
    this.run.record({ type: 'experience', conversation, offers: [{ id: experience.id, confidence: CONFIDENCE }] });
  }

  #judge(pursuit: Pursuit, { ok, transient, cause, decision, detail }: Logged<'outcome'>): void {
    const { reuse } = pursuit;
    if (reuse === undefined || !(decision === undefined ? reuse.isLatest : isSameId(decision, reuse.decision))) return;
    if (!ok && (transient || cause)) return;
    pursuit.reuse = undefined;
    const failure = ok ? undefined : detail || 'the agent reported that it failed';
    this.#judging = this.port('judgeReuse', { id: reuse.experience, failure }).then((reply) => this.#valueOf(reply));
  }

  #valueOf<Value>(reply: LedgerReply<Value>): Value | undefined {
    if ('value' in reply) return reply.value;
    this.run.warn(`${reply.error}; the agent goes on without experience`, 'experience');
    return undefined;
  }
}

function isSameId(one: Decision['id'], other: Decision['id']): boolean {
  return String(one) === String(other);
}
