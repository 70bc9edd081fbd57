import { isModelAction } from '../../../protocol/actions.js';
import type { SteeringHost } from '../../../protocol/bridge.js';
import type { Decision } from '../../../protocol/decision.js';
import { asObject, asObjects, asString, type JsonObject } from '../../../protocol/json.js';
import { LOOP_GAP } from '../closing.js';
import { toolKind } from '../tools.js';
import { changedRequest } from './changed-request.js';
import type { Conversation } from './conversation.js';
import type { Conversations } from './conversations.js';
import { abandonModel } from './recovery.js';

const LOOP_FEEDBACK = 'System: Potential loop detected.';

/** Answers Gemini CLI's hooks with the controller's decisions. */
export class Hooks {
  /** Why the hooks turned out to be of no use. From then on they have no opinion. */
  obstacle: string | undefined;
  /** The latest text with which aac kept the agent from finishing. */
  blockReason: string | undefined;
  /** A decision that was made between two processes. */
  carried: Decision | undefined;
  private readonly delegations: Decision[] = [];

  constructor(
    private readonly host: SteeringHost,
    private readonly conversations: Conversations,
  ) {}

  async answer(payload: JsonObject): Promise<JsonObject> {
    if (this.obstacle !== undefined) return {};
    const owner = this.conversations.ownerOf(payload);
    if (owner === undefined) {
      if (this.conversations.main === undefined) this.giveUp('it keeps no transcript that aac can read');
      return {};
    }
    switch (payload.hook_event_name) {
      case 'BeforeModel':
        return this.beforeModel(this.conversations.requester(owner, payload), payload);
      case 'BeforeTool':
        return this.beforeTool(owner, asString(payload.tool_name) ?? '');
      case 'AfterAgent':
        return this.afterAgent(owner);
      default:
        return {};
    }
  }

  giveUp(obstacle: string): void {
    this.obstacle = obstacle;
    this.host.warn(`Gemini CLI is only observed, because ${obstacle}.`);
  }

  private async beforeModel(conversation: Conversation, payload: JsonObject): Promise<JsonObject> {
    const request = asObject(payload.llm_request) ?? {};
    const harnessModel = asString(request.model);
    const messages = asObjects(request.messages);
    const session = asString(payload.session_id);
    const isFirst = !conversation.hasAsked;
    conversation.hasAsked = true;
    if (isFirst) conversation.emit({ type: 'conversation', model: harnessModel });
    if (conversation.request) this.explainSilence(conversation, session, messages);

    const earlier = isFirst && conversation.role === 'subagent' ? this.delegations.shift() : this.carried;
    this.carried = undefined;
    if (earlier) takeOn(conversation, earlier);
    const isStart = isFirst && conversation.role === 'main' && earlier === undefined;
    const decision = await conversation.decide({ point: isStart ? 'start' : 'step' });
    if (decision.action === 'STOP') return stop(conversation, decision);
    takeOn(conversation, decision);

    const model = conversation.choice.modelFor(harnessModel);
    conversation.request = { model, session };
    if (model === harnessModel && conversation.notes.length === 0) return {};
    const note = conversation.notes.map(({ message }) => message).join('\n\n');
    return changedRequest({ ...request, model }, note, isFirst);
  }

  /** The last request left no reply, and the next one shows why. */
  private explainSilence(conversation: Conversation, session: string | undefined, messages: JsonObject[]): void {
    if (conversation.request?.session !== session) {
      abandonModel(this.host, conversation, 'model_unavailable', 'Gemini CLI gave up on it');
    } else if (asString(messages.at(-1)?.content)?.includes(LOOP_FEEDBACK)) {
      conversation.emit(LOOP_GAP);
      conversation.notesDelivered();
      conversation.emit({ type: 'outcome', ok: false, detail: "Gemini CLI's own check dropped a repeated call" });
    } else {
      conversation.emit({ type: 'outcome', ok: false, transient: true, detail: 'Gemini CLI is retrying a request' });
    }
  }

  private async beforeTool(owner: Conversation, name: string): Promise<JsonObject> {
    let decision = await owner.decide({ point: 'tool', needs: name });
    if (!decision.veto && toolKind(name) === 'delegate') {
      decision = await owner.decide({ point: 'subagent' });
      if (isModelAction(decision.action)) this.delegations.push(decision);
    }
    if (decision.action === 'STOP') return stop(owner, decision);
    if (!decision.veto) return {};
    owner.receipt(decision, 'applied');
    return { decision: 'deny', reason: decision.message ?? decision.reason };
  }

  private async afterAgent(owner: Conversation): Promise<JsonObject> {
    // With a request still open, the agent has not finished: Gemini CLI has cut it off.
    if (owner.request) return {};
    const decision = await owner.decide({ point: 'final' });
    if (decision.action === 'STOP' || decision.message === undefined) return {};
    takeOn(owner, { ...decision, message: undefined });
    if (decision.action === 'NUDGE') owner.receipt(decision, 'applied');
    this.blockReason = decision.message;
    return { decision: 'block', reason: decision.message };
  }
}

function takeOn(conversation: Conversation, decision: Decision): void {
  if (decision.message !== undefined) conversation.notes.push(decision);
  if (!isModelAction(decision.action) || decision.resource === undefined) return;
  if (conversation.role === 'nested') conversation.receipt(decision, 'advisory', 'It has its own command line');
  else conversation.choice.choose(decision, decision.resource);
}

function stop(conversation: Conversation, decision: Decision): JsonObject {
  conversation.request = undefined;
  conversation.receipt(decision, 'applied');
  return { continue: false, stopReason: `aac: ${decision.reason}` };
}
