import { isModelAction } from '../../../protocol/actions.js';
import type { SteeringHost } from '../../../protocol/bridge.js';
import type { Decision } from '../../../protocol/decision.js';
import type { DecisionRequest } from '../../../protocol/events.js';
import { asString, type JsonObject } from '../../../protocol/json.js';
import type { Decoder } from '../decode/decoder.js';
import { Recent } from '../decode/recent.js';
import { kindOf } from '../decode/tools.js';
import type { LiveUsage } from './live-usage.js';
import type { Rungs } from './rungs.js';
import type { Subagents } from './subagents.js';
import type { Traffic } from './traffic.js';

export const HELD_EVENTS = ['UserPromptSubmit', 'PreToolUse', 'PostToolBatch', 'Stop'];
/** The controller names no model twice; this bounds a policy that does. */
export const MAX_FALLBACKS = 8;
export const GO_ON = 'Continue with the task.';

/** What is left to do about a decision once its model is set. */
export interface Step {
  halt?: JsonObject;
  message?: string;
  moved?: boolean;
  changedEffort?: boolean;
}

interface Parts {
  host: SteeringHost;
  decoder: Decoder;
  usage: LiveUsage;
  rungs: Rungs;
  subagents: Subagents;
  traffic: Traffic;
}

/** The moments at which Claude Code waits for aac, and how a decision takes effect at each. */
export class Holds {
  /** The calls that aac, and not the user's permissions, kept from running. */
  readonly vetoed = new Recent<true>();
  halted = false;
  /** What the first decision has to say; it goes along with the first prompt. */
  firstMessage: string | undefined;
  private prompts = 0;

  constructor(private readonly parts: Parts) {}

  /** The output of a hook callback. None of them ever allows a tool call. */
  async answer(hook: JsonObject): Promise<JsonObject> {
    switch (hook.hook_event_name) {
      case 'UserPromptSubmit':
        return this.beforeTurn(hook);
      case 'PreToolUse':
        return this.beforeTool(hook);
      case 'PostToolBatch':
        return this.beforeRequest(hook);
      case 'Stop':
        return this.beforeFinish();
      default:
        return {};
    }
  }

  /** Decides, and sets the model. When the provider lacks that model, the next decision can name another. */
  async step(point: DecisionRequest['point'], agent?: string, tries = MAX_FALLBACKS): Promise<Step> {
    const { host, decoder, rungs } = this.parts;
    const conversation = agent ?? decoder.conversations.session;
    const decision = await host.decide({ point, conversation });
    const { message } = decision;
    const rung = rungOf(decision);
    if (decision.action === 'STOP') return { halt: this.halt(decision) };
    if (rung === undefined) {
      if (message) this.receipt(decision);
      return { message };
    }
    if (agent) {
      // A refusal would tell the controller that the model is of no use to the main conversation either.
      const detail = 'a sub-agent keeps the model that it started on';
      host.emit({ type: 'receipt', decision: decision.id, status: 'advisory', detail });
      return { message };
    }
    const moved = !rungs.isCurrent(rung);
    const { refusal, unavailable, changedEffort } = await rungs.moveTo(rung);
    this.receipt(decision, refusal);
    if (refusal === undefined) return { message, moved, changedEffort };
    host.warn(`Claude Code did not switch to ${rung}: ${refusal}`);
    return unavailable && tries > 1 ? this.step(point, agent, tries - 1) : {};
  }

  /** The first prompt, and those of aac, were decided on before they were sent. */
  private async beforeTurn(hook: JsonObject): Promise<JsonObject> {
    if (this.prompts++ === 0) return specific(hook, this.firstMessage && { additionalContext: this.firstMessage });
    if (this.parts.traffic.hasSaid(asString(hook.prompt))) return {};
    const { halt, message } = await this.step('step', asString(hook.agent_id));
    return halt ?? specific(hook, message && { additionalContext: message });
  }

  private async beforeRequest(hook: JsonObject): Promise<JsonObject> {
    await this.parts.usage.poll();
    const { halt, message, changedEffort } = await this.step('step', asString(hook.agent_id));
    // Newer models take a new effort only together with a user message.
    if (changedEffort) this.parts.traffic.say(GO_ON);
    return halt ?? specific(hook, message && { additionalContext: message });
  }

  private async beforeFinish(): Promise<JsonObject> {
    await this.parts.usage.poll();
    const { halt, message, moved, changedEffort } = await this.step('final');
    if (halt || !(message || moved)) return halt ?? {};
    const reason = message ?? GO_ON;
    if (changedEffort) {
      this.parts.traffic.say(reason);
      return {};
    }
    this.parts.traffic.noteBlockedFinish(reason);
    return { decision: 'block', reason };
  }

  private async beforeTool(hook: JsonObject): Promise<JsonObject> {
    const { host, decoder, subagents } = this.parts;
    const tool = asString(hook.tool_name) ?? 'unknown';
    const conversation = asString(hook.agent_id) ?? decoder.conversations.session;
    const delegates = kindOf(tool) === 'delegate';
    const decision = await host.decide(
      delegates ? { point: 'subagent', conversation } : { point: 'tool', needs: tool, conversation },
    );
    if (decision.action === 'STOP') return { ...this.deny(decision, hook), ...this.halt(decision) };
    if (decision.veto) {
      this.receipt(decision);
      return this.deny(decision, hook);
    }
    const rung = delegates ? rungOf(decision) : undefined;
    const updatedInput = rung === undefined ? undefined : subagents.route(decision.id, rung, hook);
    if (rung === undefined && decision.message) this.receipt(decision);
    return specific(hook, (updatedInput || decision.message) && { updatedInput, additionalContext: decision.message });
  }

  private deny({ message, reason }: Decision, hook: JsonObject): JsonObject {
    this.vetoed.set(String(hook.tool_use_id), true);
    return specific(hook, { permissionDecision: 'deny', permissionDecisionReason: message ?? `aac: ${reason}` });
  }

  private halt(decision: Decision): JsonObject {
    this.halted = true;
    this.receipt(decision);
    return { continue: false, stopReason: `aac: ${decision.reason}` };
  }

  private receipt({ id }: Decision, refusal?: string): void {
    const status = refusal === undefined ? 'applied' : 'refused';
    this.parts.host.emit({ type: 'receipt', decision: id, status, detail: refusal });
  }
}

function rungOf({ action, resource }: Decision): string | undefined {
  return isModelAction(action) ? resource : undefined;
}

function specific(hook: JsonObject, output: JsonObject | '' | undefined): JsonObject {
  return output ? { hookSpecificOutput: { hookEventName: hook.hook_event_name, ...output } } : {};
}
