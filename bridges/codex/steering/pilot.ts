import type { SteeringHost } from '../../../protocol/bridge.js';
import type { Decision } from '../../../protocol/decision.js';
import type { DecisionRequest } from '../../../protocol/events.js';
import { asString, type JsonObject } from '../../../protocol/json.js';
import { withContext } from '../../kit/command-hooks.js';
import { HookedThread } from './hooked-thread.js';
import { isSwitch, Orders, type Switch } from './orders.js';

const GO_ON = 'Continue the task from where it stands.';
const STOPPED = 'aac has stopped this run.';

/** What `exec` and the app server do differently. */
export interface Channel {
  /** Brings the thread's verdicts and the plan's usage up to date. `undefined` when nothing can. */
  watcher(thread: HookedThread, hook: JsonObject): (() => void) | undefined;
  switchInTurn(thread: string, turn: string, rung: string): Promise<boolean>;
  canRestart(thread: string): boolean;
  /** Ends the turn while a hook holds it. With `restart`, the work goes on in a new turn. */
  interrupt(thread: string, turn: string, restart?: Restart): void;
}

export interface Restart {
  rung: string;
  prompt: string;
}

export interface Steered {
  thread: HookedThread;
  orders: Orders;
  release?: () => void;
}

/** Answers Codex's hooks by acting on the controller's decisions. */
export class Pilot {
  stopping = false;
  /** Whether any hook has come. Settings that aac cannot see may have turned them off. */
  isLive = false;
  private readonly threads = new Map<string, Steered>();

  constructor(
    private readonly host: SteeringHost,
    private readonly channel: Channel,
  ) {}

  async answer(hook: JsonObject): Promise<JsonObject> {
    const id = asString(hook.thread_id);
    if (id === undefined) return {};
    this.isLive = true;
    const steered = this.of(id);
    const look = this.channel.watcher(steered.thread, hook);
    const turn = asString(hook.turn_id) ?? '';
    switch (hook.hook_event_name) {
      case 'PreModelRequest':
        look?.();
        return this.beforeRequest(steered, turn, hook);
      case 'PostModelRequest':
        steered.thread.endRequest(hook);
        return {};
      case 'PreToolUse':
        return this.beforeTool(steered, hook);
      case 'PostToolUse':
        await steered.thread.endCall(hook, look);
        return this.afterTool(steered, turn);
      case 'Stop':
        look?.();
        return this.beforeFinishing(steered, turn);
      default:
        return {};
    }
  }

  of(id: string): Steered {
    const emit: SteeringHost['emit'] = (event) => this.host.emit(event);
    const steered = this.threads.get(id) ?? { thread: new HookedThread(id, emit), orders: new Orders(emit) };
    this.threads.set(id, steered);
    return steered;
  }

  /** After a turn failed on its model: the rung to go on with, if the controller names one. */
  async recover(id: string): Promise<Restart | undefined> {
    const steered = this.of(id);
    if (!this.channel.canRestart(id)) return undefined;
    this.take(steered, await this.ask(steered, { point: 'step' }));
    const { wanted } = steered.orders;
    return wanted && !this.stopping ? restartFor(steered.orders, wanted) : undefined;
  }

  /** The turn, or without an ID the whole process, has ended. Orders last only into a restart. */
  ended(id: string | undefined, restarts: boolean): void {
    for (const steered of id === undefined ? this.threads.values() : [this.of(id)]) {
      steered.release?.();
      steered.thread.endTurn();
      if (!restarts) steered.orders.endTurn();
    }
  }

  /** A hook cannot refuse a request, but a turn that is interrupted while the hook waits never sends it. */
  private async beforeRequest(steered: Steered, turn: string, hook: JsonObject): Promise<JsonObject> {
    const { thread, orders } = steered;
    thread.closeStep();
    // After a switch Codex may first compact the conversation on the model that it is leaving.
    if (hook.kind === 'sampling') {
      thread.useModel(asString(hook.model));
      orders.confirmModel(thread.model);
    }
    if (thread.hasNews && !orders.isSwitching) this.take(steered, await this.ask(steered, { point: 'step' }));
    if (this.stopping) return this.hold(steered, turn);
    if (orders.wanted && this.mayRestart(steered, orders.wanted)) {
      return this.hold(steered, turn, restartFor(orders, orders.wanted));
    }
    orders.confirmMessages();
    thread.startRequest();
    return {};
  }

  private async beforeTool({ thread, orders }: Steered, hook: JsonObject): Promise<JsonObject> {
    const call = thread.startCall(hook);
    const conversation = thread.id;
    let decision = await this.host.decide({ conversation, point: 'tool', needs: call.name });
    if (call.kind === 'delegate' && !decision.veto) {
      decision = await this.host.decide({ conversation, point: 'subagent' });
    }
    if (!decision.veto && decision.action !== 'STOP') return withContext('PreToolUse', orders.takeMessages());
    const reason = decision.message ?? STOPPED;
    this.stopping ||= decision.action === 'STOP';
    thread.refuseCall(hook, reason);
    if (decision.action === 'STOP') orders.stopAsked(decision);
    else orders.receipt(decision, 'applied');
    const refusal = { permissionDecision: 'deny', permissionDecisionReason: reason };
    return { hookSpecificOutput: { hookEventName: 'PreToolUse', ...refusal } };
  }

  /** The last point at which a message or a switch still reaches the very next request. */
  private async afterTool(steered: Steered, turn: string): Promise<JsonObject> {
    const { thread, orders } = steered;
    if (thread.isBetweenSteps && thread.hasNews && !orders.isSwitching) {
      this.take(steered, await this.ask(steered, { point: 'step' }));
      const { wanted } = orders;
      if (wanted && (await this.channel.switchInTurn(thread.id, turn, wanted.resource))) orders.switchMade(wanted);
    }
    return orders.wanted ? {} : withContext('PostToolUse', orders.takeMessages());
  }

  private async beforeFinishing(steered: Steered, turn: string): Promise<JsonObject> {
    const { thread, orders } = steered;
    thread.closeStep();
    if (this.stopping) return {};
    const decision = await this.ask(steered, { point: 'final' });
    this.take(steered, decision);
    if (orders.wanted && this.mayRestart(steered, orders.wanted)) {
      return this.hold(steered, turn, restartFor(orders, orders.wanted));
    }
    return decision.message && !this.stopping ? { decision: 'block', reason: orders.takeMessages() } : {};
  }

  private ask({ thread }: Steered, request: DecisionRequest): Promise<Decision> {
    thread.hasNews = false;
    return this.host.decide({ conversation: thread.id, ...request });
  }

  private take({ thread, orders }: Steered, decision: Decision): void {
    if (decision.action === 'STOP') {
      this.stopping = true;
      orders.stopAsked(decision);
      return;
    }
    orders.addMessage(decision);
    if (!isSwitch(decision)) return;
    if (decision.resource === (orders.rung ?? thread.model)) orders.receipt(decision, 'applied');
    else orders.wanted = decision;
  }

  private mayRestart({ thread, orders }: Steered, wanted: Switch): boolean {
    if (this.channel.canRestart(thread.id)) return true;
    // Not `refused`, which would count against the model: the main thread can still move to it.
    orders.receipt(wanted, 'advisory', 'Codex cannot start this thread again on another model');
    orders.wanted = undefined;
    return false;
  }

  private hold(steered: Steered, turn: string, restart?: Restart): Promise<JsonObject> {
    return new Promise((resolve) => {
      steered.release = () => resolve({});
      this.channel.interrupt(steered.thread.id, turn, restart);
    });
  }
}

function restartFor(orders: Orders, wanted: Switch): Restart {
  orders.switchMade(wanted);
  const message = orders.takeMessages();
  return { rung: wanted.resource, prompt: message ? `${message}\n\n${GO_ON}` : GO_ON };
}
