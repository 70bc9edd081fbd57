import type { Summary } from '../../protocol/summary.js';
import type { LogEvent, ModelSpend } from '../controller/log.js';
import type { LedgerReply } from '../store/ledger-calls.js';
import type { LedgerPort } from '../store/ledger-port.js';
import type { LedgerWrite, RunIdentity } from '../store/ledger-writer.js';
import { startOfDay } from '../store/local-day.js';
import type { Entry, RunObserver } from '../supervisor/loop/observer.js';
import type { Run } from '../supervisor/loop/run.js';
import { messageOf } from '../system/setup-error.js';
import { decisionWriter } from './decision-json.js';

const SYNC_MS = 100;
const HEARTBEAT_MS = 5000;
const BATCH_EVENTS = 500;
/** Above this the source waits for the store, unless the store is locked: the agent must not wait for that. */
const MAX_WAITING_BATCHES = 8;
const MAX_BATCHES_IN_A_WRITE = 16;
const MAX_BATCHES_WHILE_LOCKED = 200;

type Draft = Pick<LedgerWrite, 'decisions' | 'receipts' | 'spend'> & { firstEvent: number; events: LogEvent[] };

/** Writes a run to the ledger in batches, and brings back what other processes have to tell it. */
export class LedgerRecorder implements RunObserver {
  readonly name = 'store';
  readonly #timer = setInterval(() => void this.#sync(), SYNC_MS).unref();
  readonly #queue: LedgerWrite[] = [];
  readonly #toJson = decisionWriter();
  #draft = emptyDraft();
  #writing?: Promise<void>;
  /** The write under way, and how many batches at the head of the queue it holds. */
  #sent?: { batches: number; answered: Promise<unknown> };
  #polling = false;
  #writtenAt = 0;
  #othersSeen = '';
  #condition: 'working' | 'locked' | 'broken' = 'working';

  constructor(
    private readonly run: Run,
    private readonly identity: RunIdentity,
    private readonly port: LedgerPort,
  ) {}

  logged({ seq, event, made, receipt, charge, settlement, latencyMs }: Entry): void {
    if (this.#condition === 'broken') return;
    const draft = this.#draft;
    if (draft.events.push(event) === 1) draft.firstEvent = seq;
    if (made) {
      const { decision } = made;
      draft.decisions.push([made.seq, seq, event.ts, decision.action, latencyMs, this.#toJson(decision)]);
    }
    if (receipt) draft.receipts.push(receipt);
    if (charge) draft.spend.push(charge);
    if (settlement) draft.spend.push(settlement);
    if (draft.events.length >= BATCH_EVENTS) void this.flush();
  }

  backlog(): Promise<unknown> | undefined {
    const waiting = this.#queue.length - (this.#sent?.batches ?? 0);
    return waiting > MAX_WAITING_BATCHES && this.#condition === 'working' ? this.#sent?.answered : undefined;
  }

  async paused(): Promise<void> {
    clearInterval(this.#timer);
    await this.flush();
  }

  async finished(summary: Summary): Promise<void> {
    clearInterval(this.#timer);
    await this.flush(summary);
  }

  /** Writes what there is so far; with a summary, it closes the run. */
  flush(last?: Summary): Promise<void> {
    if (this.#condition === 'broken') return Promise.resolve();
    const { run, identity } = this;
    const about = { run: identity, goal: run.state.goal, summary: last ?? run.summary(), isLast: last !== undefined };
    const { firstEvent, events, ...rest } = this.#draft;
    this.#draft = emptyDraft();
    try {
      const rows: LedgerWrite['events'] = events.length > 0 ? [[firstEvent, JSON.stringify(events)]] : [];
      this.#queue.push({ events: rows, now: Date.now(), ...rest, ...about });
    } catch (error) {
      this.#valueOf({ error: `an event cannot be stored: ${messageOf(error)}`, busy: false });
      return Promise.resolve();
    }
    this.#writtenAt = performance.now();
    this.#writing ??= this.#writeQueue();
    return this.#writing;
  }

  async baseline(harness: string, conversation: string): Promise<ModelSpend[]> {
    const query = { run: this.run.id, harness, conversation };
    return (this.#condition === 'working' ? this.#valueOf(await this.port('baseline', query)) : undefined) ?? [];
  }

  /** Logs the spend of other runs if it has changed, and obeys `aac stop`. Returns the error, if the store gave one. */
  async poll(): Promise<string | undefined> {
    const { limits } = this.run.state.config;
    const dayStart = limits.max_daily_cost === undefined ? undefined : startOfDay(Date.now());
    const nested = (limits.max_cost ?? limits.max_tokens ?? this.run.gate) !== undefined;
    const { session, meter } = this.run.state;
    // A native agent chooses its own IDs, so two of them may use the same for different conversations.
    const conversations = session.bridge === 'native' ? [] : [...meter.accounts.keys()];
    const metered = { harness: session.bridge, conversations };
    const reply = await this.port('poll', { run: this.run.id, dayStart, nested, metered });
    if ('error' in reply) return reply.error;
    const { others, stopRequested } = reply.value;
    const text = JSON.stringify(others);
    if (text !== this.#othersSeen && Object.values(others).some(Boolean))
      this.run.record({ type: 'others', ...others });
    this.#othersSeen = text;
    if (stopRequested && !this.run.state.stop)
      this.run.record({ type: 'halt', stop: { reason: 'user', detail: 'aac stop' } });
    return undefined;
  }

  async #sync(): Promise<void> {
    const isDue = this.#draft.events.length > 0 || performance.now() - this.#writtenAt > HEARTBEAT_MS;
    if (this.#writing === undefined && (isDue || this.#queue.length > 0)) void this.flush();
    if (this.#polling || this.#condition !== 'working') return;
    this.#polling = true;
    // A store that cannot be polled cannot be written either, and that is reported.
    await this.poll();
    this.#polling = false;
  }

  async #writeQueue(): Promise<void> {
    while (this.#queue.length > 0) {
      // All that waits goes at once, so that the store is at work while the stream is read on.
      const batches = this.#queue.slice(0, MAX_BATCHES_IN_A_WRITE);
      const answered = this.port('write', batches.reduce(joined));
      this.#sent = { batches: batches.length, answered };
      const reply = await answered;
      this.#sent = undefined;
      this.#valueOf(reply);
      if ('error' in reply) break;
      this.#queue.splice(0, batches.length);
      if (this.#condition === 'locked') this.#condition = 'working';
    }
    this.#writing = undefined;
  }

  #valueOf<Value>(reply: LedgerReply<Value>): Value | undefined {
    if ('value' in reply) return reply.value;
    this.#condition = reply.busy && this.#queue.length < MAX_BATCHES_WHILE_LOCKED ? 'locked' : 'broken';
    if (this.#condition === 'broken') this.#queue.length = 0;
    this.run.warn(
      `${reply.error}; the agent goes on and this run's limits hold, but the run may not be recorded`,
      'store',
    );
    return undefined;
  }
}

function joined(earlier: LedgerWrite, later: LedgerWrite): LedgerWrite {
  return {
    ...later,
    goal: earlier.goal ?? later.goal,
    events: earlier.events.concat(later.events),
    decisions: earlier.decisions.concat(later.decisions),
    receipts: earlier.receipts.concat(later.receipts),
    spend: earlier.spend.concat(later.spend),
  };
}

function emptyDraft(): Draft {
  return { firstEvent: 0, events: [], decisions: [], receipts: [], spend: [] };
}
