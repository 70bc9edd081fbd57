import type { Host, LineVerdict } from '../../protocol/bridge.js';
import { asObject, asObjects, asString, type JsonObject } from '../../protocol/json.js';
import { CommandLine } from '../kit/command-line.js';
import { Conversation } from './conversation.js';
import { type Dialect, dialectNamed, dialectOfCommand } from './dialects.js';
import { textOf } from './tool-call.js';

const OPENS_SESSION = /^session\/(new|load|resume|fork)$/;
const FOLLOWED = /^session\/(new|load|resume|fork|close|prompt|set_model|set_config_option)$/;
/** JSON-RPC's own codes for a request that was never carried out. */
const PROTOCOL_ERRORS = new Set<unknown>([-32700, -32600, -32601, -32602]);
const PROTOCOL_VERSION = 1;
const MAX_UNANSWERED = 1024;

interface Request {
  method: string;
  params: JsonObject;
}

/** Follows both sides of a connection, or the agent's side alone, and hands each message to its session. */
export class Connection {
  dialect: Dialect;
  /** False once the two sides have agreed on a version of the protocol that aac does not speak. */
  isUnderstood = true;
  private readonly conversations = new Map<string, Conversation>();
  /** Each side numbers its requests by itself, so they are kept apart. */
  private readonly editorRequests = new Map<unknown, Request>();
  private readonly permissionRequests = new Map<unknown, JsonObject>();
  private readonly commandModel: string | undefined;
  private seesEditor = false;
  /** Without the editor's side, a response is taken to belong to the session that spoke last. */
  private latest: Conversation | undefined;
  /** Without the editor's side, only a user's message shows that a loaded session's history is being sent. */
  private replaying: Conversation | undefined;

  constructor(private readonly host: Host) {
    this.dialect = dialectOfCommand(host.command ?? []);
    const line = new CommandLine(host.command ?? [], { programs: [], one: '--model -m' });
    this.commandModel = line.value('--model', ...(this.dialect.switchesMidTurn ? ['-m'] : []));
  }

  conversation(id: string, cwd?: string, parent?: Conversation): Conversation {
    const known = this.conversations.get(id);
    if (known) return known;
    const conversation = new Conversation(id, this.host, this.dialect);
    this.conversations.set(id, conversation);
    conversation.parent = parent;
    conversation.emit({ type: 'conversation', cwd, parent: parent?.id });
    return conversation;
  }

  fromEditor(line: JsonObject): LineVerdict {
    if (!isMessage(line)) return 'foreign';
    this.seesEditor = true;
    const method = asString(line.method);
    const params = asObject(line.params) ?? {};
    if (method === undefined) this.permissionAnswered(line);
    else if (FOLLOWED.test(method)) {
      const { prompt, ...rest } = params;
      remember(this.editorRequests, line.id, { method, params: rest });
      const conversation = method === 'session/prompt' ? this.named(params) : undefined;
      conversation?.beginTurn();
      conversation?.emit({ type: 'goal', text: textOf(prompt) });
    }
    return 'known';
  }

  fromAgent(line: JsonObject): LineVerdict {
    if (!isMessage(line)) return 'foreign';
    const params = asObject(line.params) ?? {};
    if (line.method === undefined) this.answered(line);
    else if (line.method === 'session/update') this.updated(params);
    else if (line.method === 'session/request_permission') remember(this.permissionRequests, line.id, params);
    return 'known';
  }

  /** Forgets a request whose response the caller deals with. */
  takeOver(id: unknown): void {
    this.editorRequests.delete(id);
  }

  finish(): void {
    for (const conversation of this.conversations.values()) if (conversation.isInTurn) conversation.endTurn();
  }

  private named(source: JsonObject, cwd?: string): Conversation | undefined {
    const id = asString(source.sessionId);
    return id === undefined ? undefined : this.conversation(id, cwd);
  }

  private updated(params: JsonObject): void {
    const conversation = this.named(params);
    const update = asObject(params.update);
    if (!conversation || !update) return;
    if (!conversation.parent) this.latest = conversation;
    if (update.sessionUpdate === 'config_option_update') conversation.readMenu(update);
    if (update.sessionUpdate === 'user_message_chunk' && !conversation.isInTurn && !conversation.parent)
      this.replaying = conversation;
    const childId = update.sessionUpdate === 'subagent_update' ? asString(update.sessionId) : undefined;
    const child = childId === undefined ? undefined : this.conversation(childId, undefined, conversation);
    if (child?.parent && (child.isInTurn || this.isLive(conversation))) child.updateState(asObject(update.state));
    else if (this.isLive(conversation)) conversation.update(update);
  }

  /** What comes outside a turn is the history of a loaded session: that work was done, and paid for, before. */
  private isLive(conversation: Conversation): boolean {
    if (conversation.isInTurn || !this.isUnderstood) return true;
    if (conversation.parent) return this.isLive(conversation.parent);
    return !this.seesEditor && this.replaying !== conversation;
  }

  private answered(response: JsonObject): void {
    const request = this.editorRequests.get(response.id);
    this.editorRequests.delete(response.id);
    const result = asObject(response.result) ?? {};
    if (typeof result.protocolVersion === 'number')
      this.greet(result.protocolVersion, asObject(result.agentInfo) ?? {});
    else if (!this.seesEditor) this.answeredUnseen(response, result);
    else if (request?.method === 'session/prompt') this.named(request.params)?.endTurn(response);
    else if (request && response.error === undefined) this.succeeded(request, result);
  }

  private greet(version: number, info: JsonObject): void {
    this.isUnderstood = version === PROTOCOL_VERSION;
    if (!this.isUnderstood) {
      const reason = `The agent speaks version ${version} of ACP, and aac only version ${PROTOCOL_VERSION}`;
      this.host.warn(`${reason}, so it is only observed, and any limit but --max-time may be blind.`);
      this.host.emit({ type: 'gap', reason });
    }
    const agent = asString(info.name);
    if (agent !== undefined) this.dialect = dialectNamed(agent);
    this.host.emit({ type: 'hello', agent, version: asString(info.version), pinned_model: this.commandModel });
  }

  private succeeded({ method, params }: Request, result: JsonObject): void {
    const cwd = asString(params.cwd);
    const conversation = this.named(result, cwd) ?? this.named(params, cwd);
    if (!conversation) return;
    conversation.readMenu(result);
    if (OPENS_SESSION.test(method)) {
      conversation.isNew = method === 'session/new';
      conversation.useModel(conversation.model ?? this.commandModel);
    } else if (method === 'session/close') {
      if (!conversation.isInTurn) this.conversations.delete(conversation.id);
    } else if (method === 'session/set_model' || params.configId === conversation.menu?.model.configId) {
      const chosen = asString(params.modelId ?? params.value);
      conversation.useModel(chosen);
      conversation.emit({ type: 'hello', pinned_model: chosen });
    }
  }

  private answeredUnseen(response: JsonObject, result: JsonObject): void {
    this.replaying = undefined;
    const error = asObject(response.error);
    if (error ? !PROTOCOL_ERRORS.has(error.code) : result.stopReason !== undefined) {
      const busy = this.latest?.isInTurn
        ? this.latest
        : [...this.conversations.values()].find((c) => c.isInTurn && !c.parent);
      (busy ?? this.latest)?.endTurn(response);
      return;
    }
    const opened = this.named(result);
    if (opened) opened.isNew = true;
    this.latest = opened ?? this.latest;
    this.latest?.readMenu(result);
  }

  private permissionAnswered(response: JsonObject): void {
    const request = this.permissionRequests.get(response.id);
    if (!request) return;
    this.permissionRequests.delete(response.id);
    const chosen = asObject(asObject(response.result)?.outcome)?.optionId;
    const kind = asString(asObjects(request.options).find((option) => option.optionId === chosen)?.kind);
    const call = asString(asObject(request.toolCall)?.toolCallId);
    if (call !== undefined && kind?.startsWith('reject')) this.named(request)?.refuseTool(call);
  }
}

function isMessage(line: JsonObject): boolean {
  return line.jsonrpc === '2.0' && (typeof line.method === 'string' || 'result' in line || 'error' in line);
}

/** With one side unseen no answer ever comes, so the oldest entry makes room. */
function remember<Value>(requests: Map<unknown, Value>, id: unknown, value: Value): void {
  if (requests.size >= MAX_UNANSWERED) requests.delete(requests.keys().next().value);
  requests.set(id, value);
}
