import type { SteeringHost } from '../../../protocol/bridge.js';
import type { Decision } from '../../../protocol/decision.js';
import type { AgentEvent, DecisionRequest, ReceiptStatus } from '../../../protocol/events.js';
import { GrowingFile } from '../../kit/growing-file.js';
import { ModelChoice } from './model-choice.js';
import { TranscriptReader } from './transcript.js';

/** A `nested` conversation is another Gemini CLI that the agent started: it inherits the hooks. */
export type Role = 'main' | 'subagent' | 'nested';

/** A request that was let through and has had no reply. */
export interface OpenRequest {
  model: string | undefined;
  /** Gemini CLI takes a new session ID when it gives up on a model. */
  session: string | undefined;
}

/** One transcript, and what aac has asked of the agent that writes it. */
export class Conversation {
  readonly choice = new ModelChoice((decision, status, detail) => this.receipt(decision, status, detail));
  readonly transcript: TranscriptReader;
  /** The models that have replied. */
  readonly models = new Set<string>();
  /** Text for the model. It goes with every attempt at the next request. */
  notes: Decision[] = [];
  request: OpenRequest | undefined;
  hasAsked = false;
  private readonly file: GrowingFile;

  constructor(
    private readonly host: SteeringHost,
    readonly id: string,
    readonly role: Role,
    private readonly account: string,
    path: string,
    since: number,
  ) {
    this.file = new GrowingFile(path);
    this.transcript = new TranscriptReader(since);
  }

  /** The run goes by the first ID that it is told, so that must be one that can be resumed. */
  private get name(): string | undefined {
    return this.role === 'main' && !this.transcript.isResumable ? undefined : this.id;
  }

  /** Emits what the transcript has gained. */
  catchUp(): void {
    for (const record of this.file.read()) {
      for (const event of this.transcript.read(record)) {
        if (event.type === 'usage') this.replied(event.model);
        this.emit(event.type === 'usage' ? { ...event, account: this.account } : event);
      }
    }
  }

  emit(event: AgentEvent): void {
    this.host.emit({ ...event, conversation: this.name });
  }

  decide(request: DecisionRequest): Promise<Decision> {
    return this.host.decide({ ...request, conversation: this.name });
  }

  receipt(decision: Decision, status: ReceiptStatus, detail?: string): void {
    this.emit({ type: 'receipt', decision: decision.id, status, detail });
  }

  /** The model has had the notes. One that came with a switch shares the switch's receipt. */
  notesDelivered(): void {
    for (const note of this.notes) if (note.action === 'NUDGE') this.receipt(note, 'applied');
    this.notes = [];
  }

  private replied(model: string | undefined): void {
    if (model !== undefined) this.models.add(model);
    this.request = undefined;
    this.choice.replied(model);
    this.notesDelivered();
  }
}
