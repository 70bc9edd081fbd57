import { isModelAction } from '../../protocol/actions.js';
import type { SteeringHost } from '../../protocol/bridge.js';
import type { Decision } from '../../protocol/decision.js';
import type { DecisionRequest, ReceiptStatus } from '../../protocol/events.js';
import { asObject, asObjects, type JsonObject } from '../../protocol/json.js';
import { outcomeOf } from '../kit/failure.js';
import type { Control } from './control.js';
import type { Conversation } from './conversation.js';
import type { Dialect } from './dialects.js';
import { endOf, readFailure, stopReasonOf } from './response.js';

const GO_ON = 'Continue with the task.';
const CANCELLED = { result: { stopReason: 'cancelled' } };
/** Beyond one for each rung; it keeps a policy from prompting a finished turn for ever. */
const SPARE_RESUMPTIONS = 3;
const MAX_FALLBACKS = 16;

export interface Steering {
  readonly host: SteeringHost;
  readonly control: Control;
  readonly dialect: Dialect;
  stop(): void;
  giveUpSwitching(): void;
}

/**
 * One prompt of the editor's. ACP cannot add to a turn, so aac cancels it and prompts again. It does so under the
 * editor's own request ID, which the agent has just given back: the editor sees one turn with one response.
 */
export class SteeredTurn {
  /** Resolves when the editor's prompt is no longer held. */
  started: Promise<unknown> | undefined;
  /** aac cancels the prompt in order to act on this. */
  private interruption: Decision | undefined;
  /** How far the prompt in flight is cancelled. At a permission request, it is sure that no request is cut off. */
  private cancelled: 'no' | 'yes' | 'at_permission' = 'no';
  /** The editor or a limit has ended the turn: it is not prompted again. */
  private isOver = false;
  private respond: ((response?: JsonObject) => void) | undefined;
  private judging: Promise<void> | undefined;
  private stop: Decision | undefined;
  /** The model has changed, and the new one has not answered yet. */
  private isUntried = false;
  private resumptionsLeft: number;

  constructor(
    readonly request: JsonObject,
    private readonly conversation: Conversation,
    private readonly steering: Steering,
  ) {
    this.resumptionsLeft = steering.host.ladder.length + SPARE_RESUMPTIONS;
  }

  /** Gives the response for the editor, unless the agent exits without one. */
  async run(): Promise<JsonObject | undefined> {
    this.started = this.decide({ point: 'start' }).then((first) => this.switchOrFallBack(first, { point: 'start' }));
    await this.started;
    if (this.isOver) {
      this.conversation.dropTurn();
      return this.close({ jsonrpc: '2.0', id: this.request.id, ...CANCELLED });
    }
    this.isUntried = false;
    this.conversation.onToolsDone = () => this.judgeStep();
    this.conversation.onToolCall = () => this.interrupt();
    let response = await this.prompt(this.request);
    while (response) {
      const text = await this.sequel(response);
      if (text === undefined) break;
      response = await this.prompt(this.continuation(response, text));
    }
    return this.close(response);
  }

  /** Takes the agent's response to the prompt, or nothing when it has exited. */
  answered(response?: JsonObject): void {
    this.respond?.(response);
    this.respond = undefined;
  }

  /** The editor has cancelled the turn itself. */
  abandon(): void {
    this.isOver = true;
  }

  /** Ends the turn for good. */
  cancel(): void {
    this.isOver = true;
    this.sendCancel();
  }

  /** Whether aac answers a permission request: whoever cancels a turn must, and the editor does not know of this cancel. */
  claimsPermission(): boolean {
    if (this.cancelled !== 'no') this.cancelled = 'at_permission';
    return this.cancelled !== 'no';
  }

  private interrupt(): void {
    if (this.interruption && !this.isOver) this.sendCancel();
  }

  private sendCancel(): void {
    if (!this.respond || this.cancelled !== 'no') return;
    this.cancelled = 'yes';
    this.steering.control.cancel(this.conversation.id);
  }

  private prompt(request: JsonObject): Promise<JsonObject | undefined> {
    this.conversation.beginTurn().model = this.conversation.model;
    this.cancelled = 'no';
    return new Promise((resolve) => {
      this.respond = resolve;
      this.steering.host.send(request);
    });
  }

  private continuation(response: JsonObject, text: string): JsonObject {
    const isWhole = stopReasonOf(response) === 'end_turn' || this.cancelled === 'at_permission';
    const task = this.steering.dialect.forgetsBrokenTurns && !isWhole ? asObject(this.request.params)?.prompt : [];
    const prompt = [...asObjects(task), { type: 'text', text }];
    return { ...this.request, params: { sessionId: this.conversation.id, prompt } };
  }

  private judgeStep(): void {
    if (this.isOver || this.interruption || !this.respond) return;
    this.isUntried = false;
    this.judging ??= this.actOnStep().finally(() => {
      this.judging = undefined;
    });
  }

  /** The agent is not held meanwhile, so its next request may already be on its way. */
  private async actOnStep(): Promise<void> {
    const decision = await this.decide({ point: 'step' });
    const { switchesMidTurn, forgetsBrokenTurns } = this.steering.dialect;
    if (decision.action === 'STOP') return;
    // A cancel loses the turn's usage, which the message of a switch is not worth.
    if (this.changesRung(decision) ? switchesMidTurn : !decision.message) {
      await this.switchOrFallBack(decision, { point: 'step' });
      return;
    }
    this.interruption = decision;
    // Such an agent is cancelled at its next tool call instead, when no request is in flight.
    if (!forgetsBrokenTurns) this.interrupt();
  }

  /** Accounts for a response, and gives the text with which the turn goes on, if it does. */
  private async sequel(response: JsonObject): Promise<string | undefined> {
    const { conversation } = this;
    await this.judging;
    conversation.settle();
    const decision = await this.verdict(response);
    if (!decision || this.isOver || !(this.changesRung(decision) || decision.message)) {
      conversation.emit(endOf(response));
      conversation.account(response);
      return undefined;
    }
    conversation.account(response);
    const switched = await this.switchOrFallBack(decision, { point: 'step' });
    if (this.isOver || !(switched || decision.message || stopReasonOf(response) === 'cancelled')) {
      conversation.emit(endOf(response));
      return undefined;
    }
    if (!isModelAction(decision.action)) this.receipt(decision, 'applied');
    return decision.message ?? GO_ON;
  }

  /** The decision that may keep the turn going: aac's reason to cancel it, or one on its answer or its failure. */
  private async verdict(response: JsonObject): Promise<Decision | undefined> {
    const { interruption } = this;
    this.interruption = undefined;
    const reason = stopReasonOf(response);
    if (interruption && reason === 'cancelled' && !this.isOver) return interruption;
    if (interruption) this.receipt(interruption, 'advisory', 'The turn had ended');
    const outcome = response.error === undefined ? undefined : outcomeOf(readFailure(response.error), this.isUntried);
    if (outcome) this.conversation.emit(outcome);
    if (this.isOver || (reason !== 'end_turn' && !outcome?.cause) || this.resumptionsLeft-- <= 0) return undefined;
    return this.decide({ point: outcome ? 'step' : 'final' });
  }

  /** Asks again after each rung that the agent does not have. Tells whether the model changed. */
  private async switchOrFallBack(first: Decision, request: DecisionRequest): Promise<boolean> {
    const { host, control } = this.steering;
    let decision = first;
    for (let tries = MAX_FALLBACKS; tries > 0; tries--) {
      if (!isModelAction(decision.action) || decision.resource === undefined) return false;
      const changes = this.changesRung(decision);
      const refusal = changes ? await control.switchTo(this.conversation, decision.resource) : undefined;
      this.receipt(decision, refusal ? 'refused' : 'applied', refusal?.detail);
      if (!refusal) {
        this.isUntried ||= changes;
        return changes;
      }
      host.warn(refusal.detail);
      if (refusal.missing === 'lever') break;
      const { detail } = refusal;
      this.conversation.emit({ type: 'outcome', ok: false, cause: 'model_unavailable', decision: decision.id, detail });
      decision = await this.decide(request);
    }
    this.steering.giveUpSwitching();
    return false;
  }

  private changesRung({ action, resource }: Decision): boolean {
    return isModelAction(action) && resource !== undefined && !this.steering.control.isOn(this.conversation, resource);
  }

  private async decide(request: DecisionRequest): Promise<Decision> {
    const decision = await this.steering.host.decide({ ...request, conversation: this.conversation.id });
    if (decision.action === 'STOP' && request.point !== 'final') {
      this.stop = decision;
      this.steering.stop();
    }
    return decision;
  }

  private close(response: JsonObject | undefined): JsonObject | undefined {
    if (this.stop) this.receipt(this.stop, 'applied');
    return response;
  }

  private receipt(decision: Decision, status: ReceiptStatus, detail?: string): void {
    this.conversation.emit({ type: 'receipt', decision: decision.id, status, detail });
  }
}
