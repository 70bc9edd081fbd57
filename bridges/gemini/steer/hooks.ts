import { asObject, asObjects, asString, type JsonObject } from '../../../protocol/json.js';
import { outcomeOf, retried } from '../../kit/failure.js';
import { halt } from '../../kit/hook-output.js';
import type { Order } from '../../kit/order.js';
import type { Pilot } from '../../kit/pilot.js';
import { LOOP_GAP } from '../closing.js';
import { toolKind } from '../tools.js';
import { changedRequest } from './changed-request.js';
import type { Conversation } from './conversation.js';
import type { Conversations } from './conversations.js';

const LOOP_FEEDBACK = 'System: Potential loop detected.';

/** Answers Gemini CLI's hooks with the controller's decisions. */
export class Hooks {
  /** The latest text with which aac kept the agent from finishing. */
  blockReason: string | undefined;
  private hasStarted = false;
  /** The rungs of sub-agents that have made no request yet. */
  private readonly routes: Order[] = [];

  constructor(
    private readonly pilot: Pilot,
    private readonly conversations: Conversations,
  ) {}

  async answer(payload: JsonObject): Promise<JsonObject> {
    const owner = this.pilot.has('meter') ? this.conversations.ownerOf(payload) : undefined;
    if (this.conversations.main === undefined) this.pilot.giveUp('keeps no transcript that aac can read');
    if (owner === undefined) return {};
    if (payload.hook_event_name === 'BeforeTool') return this.beforeTool(owner, payload);
    if (payload.hook_event_name === 'AfterAgent') return this.afterAgent(owner);
    if (payload.hook_event_name !== 'BeforeModel') return {};
    return this.beforeModel(this.conversations.requester(owner, payload), payload);
  }

  private async beforeModel(conversation: Conversation, payload: JsonObject): Promise<JsonObject> {
    const { helm, role } = conversation;
    const request = asObject(payload.llm_request) ?? {};
    const [harnessModel, session] = [request.model, payload.session_id].map(asString);
    const [isStart, isFirst] = [!this.hasStarted, !conversation.hasAsked];
    this.hasStarted = conversation.hasAsked = true;
    if (isFirst) helm.emit({ type: 'conversation', model: harnessModel });
    if (conversation.request) explainSilence(conversation, session, asObjects(request.messages));
    conversation.request = undefined;

    const route = isFirst && role === 'subagent' ? this.routes.shift() : undefined;
    if (route) await helm.adopt(route);
    await helm.ask(isStart ? 'start' : 'step');
    const stop = halt(helm);
    if (stop) return stop;
    const [model, note] = [conversation.choice.modelFor(harnessModel), helm.takeMessage()];
    conversation.request = { model, session };
    return model === harnessModel && !note ? {} : changedRequest({ ...request, model }, note ?? '', isFirst);
  }

  private async beforeTool({ helm }: Conversation, payload: JsonObject): Promise<JsonObject> {
    const name = asString(payload.tool_name) ?? '';
    const kind = toolKind(name);
    const subagent = kind === 'delegate' ? (asString(asObject(payload.tool_input)?.agent_name) ?? name) : undefined;
    const { refusal, route } = await helm.beforeTool({ names: [name], kind, subagent });
    if (route) this.routes.push(route);
    return halt(helm) ?? (refusal === undefined ? {} : { decision: 'deny', reason: refusal });
  }

  private async afterAgent({ helm, request }: Conversation): Promise<JsonObject> {
    // With a request still open, the agent has not finished: Gemini CLI has cut it off.
    const reason = request ? undefined : await helm.goOn('final');
    if (reason === undefined) return {};
    this.blockReason = reason;
    return { decision: 'block', reason };
  }
}

/** The last request left no reply, and the next one shows why. */
function explainSilence(conversation: Conversation, session: string | undefined, messages: JsonObject[]): void {
  const { helm } = conversation;
  if (conversation.request?.session !== session) {
    conversation.abandonModel(outcomeOf({ kind: 'model_unavailable', detail: 'Gemini CLI gave up on it' }));
  } else if (asString(messages.at(-1)?.content)?.includes(LOOP_FEEDBACK)) {
    helm.emit(LOOP_GAP);
    helm.confirm('nudge');
    helm.emit({ type: 'outcome', ok: false, detail: "Gemini CLI's own check dropped a repeated call" });
  } else {
    helm.emit(retried('Gemini CLI is retrying a request'));
    helm.repeatMessage();
  }
}
