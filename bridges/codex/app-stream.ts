import type { LineVerdict } from '../../protocol/bridge.js';
import type { ServiceTier } from '../../protocol/events.js';
import { asObject, asString, asTime, type JsonObject } from '../../protocol/json.js';
import { type Count, closeCounts, countSpend, type Spend } from '../kit/running-counts.js';
import { AppModels } from './app-models.js';
import { type Decoder, type Emit, PER_REQUEST } from './decoder.js';
import { abortedRequest, failureEvents, readFailure, retryEvents } from './failures.js';
import { OpenCalls } from './open-calls.js';
import { PlanUsage } from './quota.js';
import { contentText, itemCall, itemResult } from './tools.js';
import { readTier, readTokens } from './usage.js';

interface Thread {
  id: string;
  calls: OpenCalls;
  counts: Count[];
  tier?: ServiceTier;
  /** `loaded` lasts from a start or resume to the next turn. A total that comes then is history. */
  phase: 'loaded' | 'turn' | 'compacting' | 'between';
  /** Whether the model has run a tool since the last usage, and so is not in a request. */
  inTools: boolean;
  hasGoal: boolean;
}

/** `codex app-server`. The server's side gives every token, but some changes of model show only in the client's. */
export class AppStream implements Decoder {
  readonly visibility = PER_REQUEST;
  private readonly threads = new Map<string, Thread>();
  private readonly models: AppModels;
  private readonly plan: PlanUsage;
  private readonly emit: Emit;
  /** The client has answered an approval by ending the turn, which cuts no request short. */
  private cancelled = false;
  private ts: number | undefined;

  constructor(emit: Emit) {
    this.emit = (event) => {
      event.ts = this.ts;
      emit(event);
    };
    this.models = new AppModels(this.emit);
    this.plan = new PlanUsage(this.emit);
  }

  input(line: JsonObject): LineVerdict {
    this.models.request(line);
    this.cancelled ||= asObject(line.result)?.decision === 'cancel';
    return line.method === undefined && line.id === undefined ? 'foreign' : 'known';
  }

  decode(line: JsonObject): LineVerdict {
    this.ts = asTime(line.emittedAtMs);
    if (typeof line.method === 'string') this.readNotification(line.method, asObject(line.params) ?? {});
    else if (line.id === undefined || !('result' in line || 'error' in line)) return 'foreign';
    else this.readResponse(line);
    return 'known';
  }

  finish(): void {
    for (const { id, phase } of this.threads.values()) {
      if (phase !== 'turn' && phase !== 'compacting') continue;
      this.emit({ type: 'gap', conversation: id, reason: 'Codex ended in the middle of a turn' });
    }
  }

  private readResponse(line: JsonObject): void {
    const result = asObject(line.result) ?? {};
    this.models.response(line);
    const version = /^[^/]*\/(\S+)/.exec(asString(result.userAgent) ?? '')?.[1];
    if (version) this.emit({ type: 'hello', agent: 'codex', version });
    // Reading or listing a thread returns it too, but without a model: that thread is not part of this run.
    if (typeof result.model === 'string') this.loadThread(asObject(result.thread) ?? {}, result);
    this.readBilling(asObject(result.account)?.type);
    this.plan.read(result.rateLimits);
  }

  private readNotification(method: string, params: JsonObject): void {
    if (method === 'thread/started') this.loadThread(asObject(params.thread) ?? {});
    else if (method === 'account/rateLimits/updated') this.plan.read(params.rateLimits);
    else if (method === 'account/updated') this.readBilling(params.authMode);
    else if (typeof params.threadId === 'string') this.readThreadEvent(method, params.threadId, params);
  }

  private readThreadEvent(method: string, id: string, params: JsonObject): void {
    switch (method) {
      case 'item/started':
      case 'item/completed':
        this.readItem(this.thread(id), asObject(params.item) ?? {}, method === 'item/completed');
        break;
      case 'thread/tokenUsage/updated':
        this.readUsage(this.thread(id), params);
        break;
      case 'turn/started':
        Object.assign(this.thread(id), { phase: 'turn', inTools: false, hasGoal: false });
        this.models.startTurn(id);
        break;
      case 'turn/completed':
        this.completeTurn(this.thread(id), asObject(params.turn) ?? {});
        break;
      case 'thread/settings/updated':
        this.models.setForThread(id, asString(asObject(params.threadSettings)?.model));
        this.thread(id).tier = readTier(asObject(params.threadSettings)?.serviceTier);
        break;
      case 'model/rerouted':
        this.models.use(id, asString(params.toModel));
        break;
      case 'error':
        if (params.willRetry === true) retryEvents(readFailure(params.error), id).forEach(this.emit);
        break;
      case 'thread/closed':
        this.threads.delete(id);
        this.models.forget(id);
    }
  }

  private loadThread(fields: JsonObject, settings = fields): void {
    const id = asString(fields.id);
    if (id === undefined) return;
    if (!this.threads.has(id)) {
      const parent = asString(fields.parentThreadId);
      this.emit({ type: 'conversation', conversation: id, parent, cwd: asString(fields.cwd) });
    }
    const thread = this.thread(id);
    if (thread.phase === 'between' && asObject(fields.status)?.type !== 'active') thread.phase = 'loaded';
    if ('serviceTier' in settings) thread.tier = readTier(settings.serviceTier);
    if (typeof settings.modelProvider === 'string') this.emit({ type: 'hello', provider: settings.modelProvider });
    this.models.setForThread(id, asString(settings.model));
  }

  private readItem(thread: Thread, item: JsonObject, completed: boolean): void {
    const conversation = thread.id;
    const call = itemCall(item);
    if (call) {
      const id = asString(item.id) ?? '';
      // A command that outlives its turn completes late; it was counted when it started.
      if (!completed || thread.phase === 'turn') thread.calls.start(id, call);
      if (completed) thread.calls.complete(id, itemResult(item));
      else thread.inTools = true;
      const children = call.kind === 'delegate' && Array.isArray(item.receiverThreadIds) ? item.receiverThreadIds : [];
      for (const child of children) this.adopt(conversation, child, item.model);
    } else if (item.type === 'subAgentActivity' && item.kind === 'started' && !completed) {
      this.adopt(conversation, item.agentThreadId, item.model);
    } else if (item.type === 'contextCompaction') {
      thread.phase = completed ? 'turn' : 'compacting';
    } else if (completed && item.type === 'agentMessage') {
      this.emit({ type: 'message', conversation, text: asString(item.text) ?? '' });
    } else if (completed && item.type === 'userMessage' && !thread.hasGoal) {
      thread.hasGoal = true;
      this.emit({ type: 'goal', conversation, text: contentText(item.content) });
    }
  }

  private adopt(parent: string, child: unknown, model: unknown): void {
    if (typeof child !== 'string') return;
    this.emit({ type: 'conversation', conversation: child, parent });
    this.models.setForThread(child, asString(model) ?? this.models.current(parent));
  }

  private readUsage(thread: Thread, params: JsonObject): void {
    const usage = asObject(params.tokenUsage);
    const total = readTokens(usage?.total);
    if (!total) return;
    const spend = countSpend(thread.counts, total, readTokens(usage?.last));
    if (thread.phase === 'loaded') return void closeCounts(thread.counts);
    this.report(thread, asString(params.turnId), spend);
    this.models.endRequest(thread.id);
    if (thread.calls.size === 0) thread.inTools = false;
  }

  /** A request with no ID is named alike here, in the log and in a fork's copy of the log. */
  private report({ id: conversation, tier }: Thread, turn: string | undefined, spend: Spend | undefined): void {
    const [request, model] = [turn && `${turn}:${spend?.at}`, this.models.current(conversation)];
    if (spend) this.emit({ type: 'usage', conversation, request, model, tier, ...spend.tokens });
  }

  private completeTurn(thread: Thread, turn: JsonObject): void {
    const conversation = thread.id;
    this.report(thread, asString(turn.id), closeCounts(thread.counts));
    const failure = turn.status === 'failed' ? readFailure(turn.error) : undefined;
    if (turn.status === 'interrupted' && !thread.inTools && !this.cancelled) this.emit(abortedRequest(conversation));
    this.cancelled = false;
    thread.calls.abandon();
    thread.phase = 'between';
    if (failure) failureEvents(failure, conversation).forEach(this.emit);
    const ok = turn.status === 'interrupted' ? undefined : !failure;
    this.emit({ type: 'end', conversation, ok, error: failure?.detail });
  }

  private readBilling(mode: unknown): void {
    if (typeof mode !== 'string') return;
    if (mode.startsWith('chatgpt')) this.emit({ type: 'hello', billing: 'plan' });
    else if (/key/i.test(mode)) this.emit({ type: 'hello', billing: 'key' });
  }

  private thread(id: string): Thread {
    let thread = this.threads.get(id);
    if (!thread) {
      thread = {
        id,
        calls: new OpenCalls(this.emit, id),
        counts: [],
        phase: 'between',
        inTools: false,
        hasGoal: false,
      };
      this.threads.set(id, thread);
    }
    return thread;
  }
}
