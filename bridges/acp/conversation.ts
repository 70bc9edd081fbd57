import type { Host } from '../../protocol/bridge.js';
import type { AgentEvent } from '../../protocol/events.js';
import { asAmount, asCount, asObject, asString, type JsonObject } from '../../protocol/json.js';
import { addTokens, type Tokens, toTokens } from '../../protocol/tokens.js';
import { outcomeOf } from '../kit/failure.js';
import type { Dialect } from './dialects.js';
import { type ModelMenu, readModelMenu } from './model-menu.js';
import { endOf, readFailure } from './response.js';
import { ToolCall } from './tool-call.js';
import { turnUsage } from './usage.js';

const MAX_MESSAGE_LENGTH = 1 << 20;
const MAX_OPEN_CALLS = 256;
const GAPS = {
  title: 'The agent does not report the request that titles a session',
  lastOnly: "The agent reports the tokens of a turn's last request only",
  unreported: 'The agent reported no tokens for a turn',
  cutOff: 'The agent ended the turn itself, and may not report the requests that it cut off',
  subagent: 'The agent does not report the requests of its sub-agents',
} as const;

interface Turn {
  /** The model that it began on. */
  model: string | undefined;
  steps: number;
  /** The model has written something that no step has counted yet. */
  hasUncountedOutput: boolean;
  /** The session's cost so far, held until the turn has ended. */
  cost?: number;
}

/** One ACP session: turns its updates and its prompts' results into events. */
export class Conversation {
  menu: ModelMenu | undefined;
  model: string | undefined;
  /** Whether its first prompt is still to come. */
  isNew = false;
  /** Called when the model asks for a tool. */
  onToolCall: (() => void) | undefined;
  /** Called when every tool call so far has its result. */
  onToolsDone: (() => void) | undefined;
  /** The session that started it, if it is a sub-agent. */
  parent: Conversation | undefined;
  /** What its sub-agents have said they cost. */
  private readonly childCosts = new Map<string, number>();
  private ownCost = 0;
  private excludesChildren = false;
  private turn: Turn | undefined;
  private message = '';
  private readonly calls = new Map<string, ToolCall>();
  private readonly totals = new Map<string | undefined, Tokens>();

  constructor(
    readonly id: string,
    private readonly host: Host,
    private readonly dialect: Dialect,
  ) {}

  get isInTurn(): boolean {
    return this.turn !== undefined;
  }

  emit(event: AgentEvent): void {
    event.conversation = this.id;
    this.host.emit(event);
  }

  readMenu(source: JsonObject): void {
    const menu = readModelMenu(source);
    if (!menu) return;
    this.menu = menu;
    this.useModel(menu.model.current);
  }

  useModel(model: string | undefined): void {
    if (model === undefined || model === this.model) return;
    this.model = model;
    this.emit({ type: 'conversation', model });
  }

  beginTurn(): Turn {
    this.turn ??= { model: this.model, steps: 0, hasUncountedOutput: false };
    return this.turn;
  }

  update(update: JsonObject): void {
    const type = update.sessionUpdate;
    if (type === 'tool_call' || type === 'tool_call_update') this.updateTool(update);
    else if (type === 'usage_update') this.updateUsage(update);
    else if (type === 'agent_message_chunk') {
      this.beginTurn().hasUncountedOutput = true;
      if (this.message.length < MAX_MESSAGE_LENGTH) this.message += asString(asObject(update.content)?.text) ?? '';
    }
  }

  /** What its parent says of a sub-agent. */
  updateState(state: JsonObject | undefined): void {
    this.emit({ type: 'gap', reason: GAPS.subagent });
    if (state?.state !== 'idle') this.beginTurn();
    else if (this.isInTurn) this.endTurn({ result: state });
  }

  refuseTool(id: string): void {
    const call = this.calls.get(id);
    if (call) call.refused = true;
  }

  /** Emits what the agent wrote last, and closes the calls that will get no result. */
  settle(): void {
    if (this.turn?.hasUncountedOutput) this.countStep();
    this.flushMessage();
    for (const [id, call] of this.calls) if (call.announced) this.emit({ type: 'tool_result', id });
    this.calls.clear();
  }

  /** Takes the response to a prompt, or nothing when none will come. */
  endTurn(response?: JsonObject): void {
    this.settle();
    if (response?.error !== undefined) this.emit(outcomeOf(readFailure(response.error)));
    if (response) this.emit(endOf(response));
    this.account(response);
  }

  /** The prompt never reached the agent, so it cost nothing. */
  dropTurn(): void {
    this.turn = undefined;
    this.emit({ type: 'end' });
  }

  /** Emits a turn's usage. Steering calls this alone for a turn that it goes on with. */
  account(response: JsonObject | undefined): void {
    const turn = this.beginTurn();
    this.turn = undefined;
    const result = asObject(response?.result) ?? {};
    const usage = turnUsage(result, this.dialect, turn.model);
    for (const { model, tokens } of usage) {
      const total = addTokens(this.totals.get(model) ?? toTokens(), tokens);
      this.totals.set(model, total);
      this.emit({ type: 'usage', scope: 'run', model, ...total });
    }
    if (turn.cost) this.reportCost(turn.cost);

    const wasRefusedAtOnce = response?.error !== undefined && turn.steps === 0;
    if (usage.length === 0 && !wasRefusedAtOnce) this.emit({ type: 'gap', reason: GAPS.unreported });
    else if (this.dialect.reportsLastRequestOnly && turn.steps > 1) this.emit({ type: 'gap', reason: GAPS.lastOnly });
    if (result.stopReason === 'max_turn_requests') this.emit({ type: 'gap', reason: GAPS.cutOff });
    if (this.isNew && this.dialect.makesTitles) this.emit({ type: 'gap', reason: GAPS.title });
    this.isNew = false;
  }

  private updateUsage(update: JsonObject): void {
    const cost = asObject(update.cost);
    // A cost of 0 comes from a model whose price the agent does not know.
    const dollars = (cost?.currency === 'USD' && asAmount(cost.amount)) || undefined;
    if (this.dialect.updatesEachRequest) this.countStep(asCount(update.used));
    if (dollars === undefined) return;
    if (this.turn && this.dialect.reportsCost) this.turn.cost = dollars;
    else this.reportCost(dollars);
  }

  /** The protocol leaves open whether a session's cost includes its sub-agents'. It cannot, once it is the lower. */
  private reportCost(own?: number): void {
    const children = [...this.childCosts.values()].reduce((sum, cost) => sum + cost, 0);
    if (own !== undefined) {
      this.excludesChildren ||= own < children;
      this.ownCost = this.excludesChildren ? own : own - children;
    }
    const cost_usd = this.ownCost + children;
    this.parent?.childCosts.set(this.id, cost_usd);
    if (this.parent) this.parent.reportCost();
    else this.emit({ type: 'usage', scope: 'conversation', cost_usd });
  }

  private updateTool(update: JsonObject): void {
    const id = asString(update.toolCallId);
    if (id === undefined) return;
    const call = this.calls.get(id) ?? this.openCall(id, update);
    if (!call) return;
    call.update(update);
    if (!call.announced && call.hasWholeInput) {
      call.announced = true;
      const event = call.call();
      this.emit(event);
      if (event.kind === 'delegate') this.emit({ type: 'gap', reason: GAPS.subagent });
    }
    if (!call.isFinished) return;
    this.calls.delete(id);
    this.emit(call.result());
    if (this.calls.size === 0) this.onToolsDone?.();
  }

  private openCall(id: string, update: JsonObject): ToolCall | undefined {
    // An update that does not say what is called belongs to a call that has finished.
    if (update.sessionUpdate !== 'tool_call' && update.kind === undefined) return undefined;
    if (this.calls.size >= MAX_OPEN_CALLS) this.settle();
    if (this.calls.size === 0 && !this.dialect.updatesEachRequest) this.countStep();
    this.beginTurn();
    this.flushMessage();
    const call = new ToolCall(id, update, this.dialect);
    this.calls.set(id, call);
    this.onToolCall?.();
    return call;
  }

  private countStep(tokens?: number): void {
    const turn = this.beginTurn();
    turn.steps++;
    turn.hasUncountedOutput = false;
    this.emit({ type: 'step', tokens });
  }

  private flushMessage(): void {
    if (this.message.trim()) this.emit({ type: 'message', text: this.message });
    this.message = '';
  }
}
