import type { Lever } from '../../protocol/capabilities.js';
import type { Decision } from '../../protocol/decision.js';
import type { AgentEvent, DecisionRequest, EventOf, ToolKind } from '../../protocol/events.js';
import { parseRung } from '../../protocol/rungs.js';
import { leverOf, Order } from './order.js';
import type { Pilot } from './pilot.js';

/** The prompt with which the work goes on, when the decision has no message. */
export const GO_ON = 'Continue with the task.';
/** The controller names no model twice; this bounds a policy that does. */
const MAX_FALLBACKS = 16;
/** Beyond one for each rung; it keeps a policy from prompting a finished turn for ever. */
const SPARE_RESUMPTIONS = 3;

/** What came of an order. One that is `sent` awaits `confirm` or `refuse`; one that is `waiting` awaits its moment. */
export type Move =
  { status: 'applied' | 'sent' | 'waiting' } | { status: 'advisory' | 'refused'; detail: string; lacksModel?: boolean };

/** How a bridge pulls each lever of one conversation. An order whose lever is not here waits to be fetched. */
export type Controls = Partial<Record<Lever, (order: Order) => Move | Promise<Move>>> & {
  /** The harness's ID of the conversation, once it has one. */
  conversation?(): string | undefined;
  /** Whether a switch to this rung would change nothing. */
  isOn?(rung: string): boolean;
};

export interface Step {
  /** The conversation is on another rung, or on its way there. */
  moved?: boolean;
  /** The decision has text for the model; see `takeMessage`. */
  speaks?: boolean;
}

export interface ToolUse {
  /** Every name by which the user's settings may know the tool. */
  names: readonly string[];
  kind?: ToolKind;
  /** For a call that delegates, the kind of sub-agent that it starts. */
  subagent?: string;
}

export interface ToolVerdict {
  /** The call must not run, and this is what the model is told. */
  refusal?: string;
  /** The rung for the sub-agent that the call starts. The bridge settles it. */
  route?: Order;
}

/** Takes one conversation's decisions to actions, and gives each a receipt only when the harness has shown its effect. */
export class Helm {
  /** The model has changed, and the new one has not answered yet. */
  isUntried = false;
  private orders: Order[] = [];
  private confirmedRung: string | undefined;
  private lastReply: { request: string | undefined } | undefined;
  private resumptions = { final: 0, step: 0 };

  constructor(
    private readonly pilot: Pilot,
    private readonly controls: Controls,
  ) {}

  /** The rung that aac has put the conversation on. `undefined` leaves the choice to the harness. */
  get rung(): string | undefined {
    return this.find('switch', 'sent')?.resource ?? this.confirmedRung;
  }

  /** The orders that have no receipt yet. */
  get open(): Order[] {
    this.orders = this.orders.filter(({ stage }) => stage !== 'settled');
    return this.orders;
  }

  /** The harness is compacting on aac's order. */
  get isCompacting(): boolean {
    return this.find('compact', 'sent') !== undefined;
  }

  find(lever: Lever, stage?: Order['stage']): Order | undefined {
    return this.open.find((order) => order.lever === lever && (stage ?? order.stage) === order.stage);
  }

  emit(event: AgentEvent): void {
    this.pilot.host.emit({ ...event, conversation: this.controls.conversation?.() });
  }

  /** Asks what to do before a request, and does it. Emit the step's usage and tool results first. */
  async ask(point: DecisionRequest['point'], triesLeft = MAX_FALLBACKS): Promise<Step> {
    // The question belongs to the request after the summary.
    if (this.isCompacting) return {};
    const step = await this.take(await this.decide({ point }));
    return step ?? (triesLeft > 1 ? this.ask(point, triesLeft - 1) : {});
  }

  /** Asks whether a tool call may run. It never allows what the harness's own permissions would not. */
  async beforeTool({ names, kind, subagent }: ToolUse): Promise<ToolVerdict> {
    const questions: DecisionRequest[] = names.map((needs) => ({ point: 'tool', needs, kind }));
    if (subagent !== undefined) questions.push({ point: 'subagent', needs: subagent });
    for (const question of questions) {
      const decision = await this.decide(question);
      const refusal = decision.message ?? `aac: ${decision.reason}`;
      const lever = leverOf(decision);
      if (decision.veto && lever !== 'stop') this.order('veto', decision).settle('applied');
      else if (lever !== 'switch') await this.take(decision);
      if (decision.veto || lever === 'stop') return { refusal };
      if (lever === 'switch' && this.pilot.has('subagent_model')) return { route: this.order('switch', decision) };
    }
    return {};
  }

  /**
   * The turn is ending: with its answer (`final`), or because its model has failed (`step`). Gives the prompt with
   * which it must go on, if it must.
   */
  async goOn(point: 'final' | 'step'): Promise<string | undefined> {
    const most = point === 'final' ? this.pilot.host.ladder.length + SPARE_RESUMPTIONS : MAX_FALLBACKS;
    const step = this.resumptions[point]++ < most ? await this.ask(point) : {};
    if (step.moved || (step.speaks && point === 'final')) return this.takePrompt();
    this.resumptions = { final: 0, step: 0 };
    return undefined;
  }

  /** Acts on a decision. Gives `undefined` when the harness lacks its model, so that the next one can name another. */
  async take(decision: Decision): Promise<Step | undefined> {
    const lever = leverOf(decision);
    if (lever === undefined) return {};
    if (lever === 'stop') {
      this.pilot.isStopping = true;
      if (!this.find('stop')) this.orders.push(this.order(lever, decision));
      return {};
    }
    return this.adopt(this.order(lever, decision));
  }

  /** The same for an order that another helm has made, such as the route of a sub-agent. */
  async adopt(order: Order): Promise<Step | undefined> {
    const { lever, decision } = order;
    if (lever !== 'nudge') this.find(lever)?.settle('advisory', 'A later decision took its place');
    this.orders.push(order);
    const isIdle = lever === 'switch' && this.controls.isOn?.(order.resource) === true;
    const move = await this.pull(order, isIdle);
    if (move.status === 'refused') return move.lacksModel ? undefined : {};
    // Its message must come after the summary.
    if (lever === 'compact') return {};
    if (lever !== 'nudge' && decision.message) this.orders.push(new Order('nudge', decision));
    return { moved: lever === 'switch' && !isIdle && move.status !== 'advisory', speaks: Boolean(decision.message) };
  }

  /** The moment has come for a switch that was waiting. Tells whether the conversation has moved. */
  async switchNow(): Promise<boolean> {
    const order = this.find('switch', 'waiting');
    const move = order && (await this.pull(order, false));
    if (move?.status !== 'refused') return move !== undefined;
    return move.lacksModel === true && (await this.ask('step')).moved === true;
  }

  /** The text that the model has not been given yet. The caller must pass it on. */
  takeMessage(): string | undefined {
    const unsent = this.open.filter(({ lever, stage }) => lever === 'nudge' && stage === 'waiting');
    for (const order of unsent) order.stage = 'sent';
    return [...new Set(unsent.map(({ decision }) => decision.message))].join('\n\n') || undefined;
  }

  /** The same for a new turn, which needs some text. */
  takePrompt(): string {
    return this.takeMessage() ?? GO_ON;
  }

  /** The rung for the next request or process, which sends a switch that was waiting. */
  takeRung(): string | undefined {
    const order = this.find('switch', 'waiting');
    if (order) order.stage = 'sent';
    return this.rung;
  }

  /** Whether a compaction was waiting. The caller must start it, and call `compacted` when it is over. */
  takeCompaction(): boolean {
    const order = this.find('compact', 'waiting');
    if (order) order.stage = 'sent';
    return order !== undefined;
  }

  /** Gives a compaction its receipt, and asks again, since a switch may have waited for it. The goal is in `takeMessage`. */
  compacted(failure?: string): Promise<Step> {
    if (failure === undefined) this.confirm('compact');
    else this.refuse('compact', failure);
    return this.ask('step');
  }

  /** Why the harness must end, if it must. The caller must end it. */
  takeStop(): string | undefined {
    const order = this.find('stop');
    order?.settle('applied');
    return order?.decision.reason;
  }

  /** The request that carried the message got no reply, and the harness keeps no copy for the next one. */
  repeatMessage(): void {
    for (const order of this.open) if (order.lever === 'nudge') order.stage = 'waiting';
  }

  /** The harness has shown that what was sent through this lever took effect. */
  confirm(lever: Lever): void {
    for (const order of this.open) if (order.lever === lever && order.stage === 'sent') this.apply(order, true);
  }

  /** A request or a reply names this model, which shows whether a switch that was sent took effect. */
  confirmModel(model: string | undefined): void {
    const sent = this.find('switch', 'sent');
    if (sent && parseRung(sent.resource).model === model) this.confirm('switch');
    else sent?.settle('refused', `${this.pilot.title} went on with ${model}`);
  }

  /** The harness has shown that an order for this lever did not take effect. */
  refuse(lever: Lever, detail: string | undefined): void {
    for (const order of this.open) if (order.lever === lever) order.settle('refused', detail);
  }

  /** The model has answered, so it has had the messages. A reply that is reported again counts once. */
  replied(request?: string): void {
    if (request !== undefined && request === this.lastReply?.request) return;
    this.lastReply = { request };
    this.isUntried = false;
    this.confirm('nudge');
  }

  /** The conversation's model cannot be used: go back to the one before it, or else to the harness's own choice. */
  abandonModel(outcome: EventOf<'outcome'>): void {
    const unconfirmed = this.find('switch', 'sent');
    this.emit({ ...outcome, decision: unconfirmed?.decision.id });
    if (unconfirmed) unconfirmed.settle('refused', outcome.detail);
    else this.confirmedRung = undefined;
  }

  /** No request will follow. A stop that was not taken gets no receipt, because aac carries it out itself. */
  endTurn(): void {
    for (const order of this.orders.splice(0)) {
      if (order.lever !== 'stop') order.settle('advisory', 'The turn ended first');
    }
  }

  private decide(request: DecisionRequest): Promise<Decision> {
    return this.pilot.host.decide({ ...request, conversation: this.controls.conversation?.() });
  }

  private order(lever: Lever, decision: Decision): Order {
    return new Order(lever, decision, (status, detail) =>
      this.emit({ type: 'receipt', decision: decision.id, status, detail }),
    );
  }

  private async pull(order: Order, isIdle: boolean): Promise<Move> {
    const move: Move = isIdle
      ? { status: 'applied' }
      : ((await this.controls[order.lever]?.(order)) ?? { status: 'waiting' });
    if (move.status === 'applied') this.apply(order, !isIdle);
    else if ('detail' in move) order.settle(move.status, move.detail);
    else order.stage = move.status;
    if (move.status !== 'refused') return move;
    const { detail, lacksModel } = move;
    this.pilot.host.warn(detail);
    if (lacksModel)
      this.emit({ type: 'outcome', ok: false, cause: 'model_unavailable', decision: order.decision.id, detail });
    return move;
  }

  private apply(order: Order, isChange: boolean): void {
    order.settle('applied');
    if (order.lever === 'compact' && order.decision.message) this.orders.push(new Order('nudge', order.decision));
    if (order.lever !== 'switch') return;
    this.confirmedRung = order.resource;
    this.isUntried ||= isChange && this.lastReply !== undefined;
  }
}
