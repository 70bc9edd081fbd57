import type { EventOf } from '../../../protocol/events.js';
import { GrowingFile } from '../../kit/growing-file.js';
import type { Helm } from '../../kit/helm.js';
import type { Pilot } from '../../kit/pilot.js';
import { ModelChoice } from './model-choice.js';
import { TranscriptReader } from './transcript.js';

/** A `nested` conversation is another Gemini CLI that the agent started: it inherits the hooks. */
export type Role = 'main' | 'subagent' | 'nested';

const OWN_COMMAND = { switch: () => ({ status: 'advisory', detail: 'It has its own command line' }) as const };

/** One transcript, and what aac has asked of the agent that writes it. */
export class Conversation {
  readonly helm: Helm;
  readonly choice: ModelChoice;
  readonly transcript: TranscriptReader;
  /** The models that have replied. */
  readonly models = new Set<string>();
  /** One that was let through and has had no reply. Gemini CLI takes a new session ID when it gives up on a model. */
  request: { model: string | undefined; session: string | undefined } | undefined;
  hasAsked = false;
  private readonly file: GrowingFile;

  constructor(
    private readonly pilot: Pilot,
    readonly id: string,
    readonly role: Role,
    readonly parent: Conversation | undefined,
    log: { path: string; since: number },
  ) {
    this.helm = role === 'main' ? pilot.helm() : pilot.helm(id, role === 'nested' ? OWN_COMMAND : {});
    this.choice = new ModelChoice(this.helm);
    this.file = new GrowingFile(log.path);
    this.transcript = new TranscriptReader(log.since);
  }

  /** Emits what the transcript has gained. */
  catchUp(account: string | undefined): void {
    for (const event of this.file.read().flatMap((record) => [...this.transcript.read(record)])) {
      this.name();
      if (event.type === 'usage') this.replied(event.model);
      this.helm.emit(event.type === 'usage' ? { ...event, account } : event);
    }
    this.name();
  }

  abandonModel(outcome: EventOf<'outcome'>): void {
    const problem = outcome.cause === 'model_unavailable' ? 'is unavailable' : 'rejected the conversation';
    this.pilot.host.warn(`${this.request?.model ?? 'The model'} ${problem}: ${outcome.detail}`);
    this.helm.abandonModel(outcome);
    this.helm.repeatMessage();
    this.request = undefined;
  }

  /** The run goes by the first ID that it is told, so that must be one that can be resumed. */
  private name(): void {
    if (this.role === 'main' && this.transcript.isResumable) this.pilot.main = this.id;
  }

  private replied(model: string | undefined): void {
    if (model !== undefined) this.choice.replied(model);
    if (model !== undefined) this.models.add(model);
    this.request = undefined;
    this.helm.replied();
  }
}
