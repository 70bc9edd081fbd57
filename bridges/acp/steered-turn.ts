import type { SteeringHost } from '../../protocol/bridge.js';
import { asObject, asObjects, type JsonObject } from '../../protocol/json.js';
import { outcomeOf } from '../kit/failure.js';
import { GO_ON, Helm, type Step } from '../kit/helm.js';
import type { Pilot } from '../kit/pilot.js';
import type { Control } from './control.js';
import type { Conversation } from './conversation.js';
import type { Dialect } from './dialects.js';
import { endOf, readFailure, stopReasonOf } from './response.js';

const CANCELLED = { result: { stopReason: 'cancelled' } };

export interface Steering {
  readonly host: SteeringHost;
  readonly pilot: Pilot;
  readonly control: Control;
  readonly dialect: Dialect;
  stop(): void;
}

/**
 * One prompt of the editor's. ACP cannot add to a turn, so aac cancels it and prompts again. It does so under the
 * editor's own request ID, which the agent has just given back: the editor sees one turn with one response.
 */
export class SteeredTurn {
  /** Resolves when the editor's prompt is no longer held. */
  started: Promise<unknown> | undefined;
  private readonly helm: Helm;
  /** aac cancels the prompt in order to carry out an order. */
  private isInterrupting = false;
  /** How far the prompt in flight is cancelled. At a permission request, it is sure that no request is cut off. */
  private cancelled: 'no' | 'yes' | 'at_permission' = 'no';
  /** The editor or a limit has ended the turn: it is not prompted again. */
  private isOver = false;
  private respond: ((response?: JsonObject) => void) | undefined;
  private judging: Promise<void> | undefined;
  /** A prompt is with the agent, or its usage is not counted yet. */
  private isBusy = false;

  constructor(
    readonly request: JsonObject,
    private readonly conversation: Conversation,
    private readonly steering: Steering,
  ) {
    const { pilot, control } = steering;
    this.helm = new Helm(pilot, {
      conversation: () => conversation.id,
      isOn: (rung) => control.isOn(conversation, rung),
      switch: ({ resource }) =>
        this.isBusy && !steering.dialect.switchesMidTurn
          ? { status: 'waiting' }
          : control.switchTo(conversation, resource),
    });
  }

  /** Gives the response for the editor, unless the agent exits without one. */
  async run(): Promise<JsonObject | undefined> {
    this.started = this.ask('start');
    await this.started;
    if (this.isOver) {
      this.conversation.dropTurn();
      return this.close({ jsonrpc: '2.0', id: this.request.id, ...CANCELLED });
    }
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
    if (this.isInterrupting && !this.isOver) this.sendCancel();
  }

  private sendCancel(): void {
    if (!this.respond || this.cancelled !== 'no') return;
    this.cancelled = 'yes';
    this.steering.control.cancel(this.conversation.id);
  }

  private prompt(request: JsonObject): Promise<JsonObject | undefined> {
    this.conversation.beginTurn().model = this.conversation.model;
    this.cancelled = 'no';
    this.isBusy = true;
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
    if (this.isOver || this.isInterrupting || !this.respond) return;
    this.helm.replied();
    this.judging ??= this.actOnStep().finally(() => {
      this.judging = undefined;
    });
  }

  /** The agent is not held meanwhile, so its next request may already be on its way. */
  private async actOnStep(): Promise<void> {
    const { moved, speaks } = await this.ask('step');
    this.isInterrupting = this.helm.find('switch') !== undefined || (speaks === true && !moved);
    // A cancel loses the turn's usage, which the message of a switch is not worth.
    if (moved && !this.isInterrupting) this.helm.takeMessage();
    // Such an agent is cancelled at its next tool call instead, when no request is in flight.
    if (!this.steering.dialect.forgetsBrokenTurns) this.interrupt();
  }

  /** Accounts for a response, and gives the text with which the turn goes on, if it does. */
  private async sequel(response: JsonObject): Promise<string | undefined> {
    const { conversation, helm } = this;
    await this.judging;
    conversation.settle();
    const text = await this.verdict(response);
    if (text === undefined) conversation.emit(endOf(response));
    conversation.account(response);
    if (text === undefined) return undefined;
    this.isBusy = false;
    const isRefused = helm.find('switch') && !(await helm.switchNow());
    const isWorthIt = !isRefused || text !== GO_ON || stopReasonOf(response) === 'cancelled';
    if (isWorthIt && !this.isOver && !this.steering.pilot.isStopping) return text;
    conversation.emit(endOf(response));
    return undefined;
  }

  /** The prompt that keeps the turn going: after aac's own cancel, or after a decision on its answer or its failure. */
  private async verdict(response: JsonObject): Promise<string | undefined> {
    const { helm, isInterrupting } = this;
    const reason = stopReasonOf(response);
    this.isInterrupting = false;
    if (reason === 'end_turn') helm.replied();
    if (isInterrupting && reason === 'cancelled' && !this.isOver) return helm.takePrompt();
    if (isInterrupting && !this.isOver) helm.endTurn();
    const outcome = response.error === undefined ? undefined : outcomeOf(readFailure(response.error), helm.isUntried);
    if (outcome) helm.emit(outcome);
    return this.isOver || (reason !== 'end_turn' && !outcome?.cause)
      ? undefined
      : helm.goOn(outcome ? 'step' : 'final');
  }

  private async ask(point: 'start' | 'step'): Promise<Step> {
    const step = await this.helm.ask(point);
    if (this.helm.find('stop')) this.steering.stop();
    return step;
  }

  private close(response: JsonObject | undefined): JsonObject | undefined {
    this.helm.takeStop();
    this.helm.endTurn();
    return response;
  }
}
