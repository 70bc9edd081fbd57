import type { AgentEvent } from '../../protocol/events.js';
import { asCount, asObject, asObjects, asString, asTime, type JsonObject } from '../../protocol/json.js';
import { toTokens } from '../../protocol/tokens.js';
import { classifyFailure, providerFault, retried } from '../kit/failure.js';
import { toolCall, toolResult } from './tools.js';
import { addShutdown, addSpend, requestUsage, type Totals, totalEvents } from './usage.js';

const ABORTED = 'Copilot was aborted';
const CUT_SHORT = 'Copilot was ended in the middle of its turn';
const NO_TOTAL = "Copilot's log has no usage for some replies";
/** Requests that are paid for, but are no part of an agent's context. */
const ASIDE = /compaction|background|sampling/;

/** All that a decoder remembers. It is plain data, and holds no content. */
export interface Memory {
  session?: string;
  /** The model that the session is set to, and the one that last answered in it. */
  model?: string;
  answered?: string;
  turn?: 'open' | 'answered';
  /** The conversations that are known, with whether a request of theirs still awaits its reply. */
  isMetered: Map<string | undefined, boolean>;
  /** The replies since the last shutdown that had no usage, and their output by model. */
  unmetered: { replies: number; output: Map<string, number> };
  totals: Totals;
}

export function createMemory(session?: string): Memory {
  const unmetered = { replies: 0, output: new Map() };
  return { session, isMetered: new Map(), unmetered, totals: { stated: new Map(), sum: new Map() } };
}

/** Reads Copilot's stream, every version of its log, and an extension's events, which share one envelope. */
export class CopilotDecoder {
  private ts: number | undefined;
  private agent: string | undefined;

  constructor(
    private readonly onEvent: (event: AgentEvent) => void,
    private readonly memory = createMemory(),
  ) {}

  decode(line: JsonObject): 'known' | 'foreign' {
    const data = asObject(line.data);
    this.ts = asTime(line.timestamp);
    this.agent = asString(line.agentId ?? data?.parentToolCallId);
    if (line.type === 'result') this.result(line);
    else if (!data || typeof line.type !== 'string') return 'foreign';
    else if (!this.work(line.type, data) && this.agent === undefined) this.lifecycle(line.type, data);
    return 'known';
  }

  /** The output of replies that no total covers is all that is known of them. */
  finish(reason = NO_TOTAL): void {
    const { turn, unmetered, totals } = this.memory;
    this.agent = undefined;
    if (turn) this.end(turn === 'open' ? CUT_SHORT : undefined);
    for (const [model, output] of unmetered.output) addSpend(totals, model, toTokens({ output }));
    if (unmetered.output.size > 0) for (const total of totalEvents(totals)) this.emit(total);
    this.settle(0, reason);
  }

  /** The events of any agent. Tells whether this was one. */
  private work(type: string, data: JsonObject): boolean {
    if (type === 'session.usage_record' || type === 'assistant.usage') this.usage(asObject(data.usage) ?? data);
    else if (type === 'assistant.message') this.reply(data);
    else if (type === 'tool.execution_complete') {
      const error = asObject(data.error);
      const output = asString(error?.message ?? asObject(data.result)?.content);
      const denied = error?.code === 'denied' || error?.code === 'rejected' || undefined;
      if (!data.isUserRequested)
        this.emit({ ...toolResult(asString(data.toolCallId), data.success === true, output), denied });
    } else return false;
    return true;
  }

  /** The events that count only for the main agent. */
  private lifecycle(type: string, data: JsonObject): void {
    const { memory } = this;
    if (type === 'session.start' || type === 'session.resume') this.start(data);
    else if (type === 'session.model_change') memory.model = asString(data.newModel);
    else if (type === 'user.message') this.prompt(data);
    else if (type === 'assistant.turn_end' && memory.turn === 'answered') this.end(undefined);
    else if (type === 'abort') this.fail(retried(ABORTED), ABORTED);
    else if (type === 'session.error') this.error(data);
    else if (type === 'session.shutdown') this.shutdown(data);
    else if (type === 'session.task_complete') {
      memory.turn = 'answered';
      this.emit({ type: 'message', text: asString(data.summary) ?? '' });
    }
  }

  private start({ sessionId, selectedModel, context }: JsonObject): void {
    const { memory } = this;
    // A process that was killed has left no total.
    this.settle(0);
    memory.session = asString(sessionId) ?? memory.session;
    memory.model = asString(selectedModel) ?? memory.model;
    this.emit({ type: 'conversation', cwd: asString(asObject(context)?.cwd) });
  }

  /** A skill's text, and what autopilot or a hook sends, are no goals of the user's. */
  private prompt({ content, source = 'user', isAutopilotContinuation }: JsonObject): void {
    this.memory.turn = 'open';
    if (source === 'user' && !isAutopilotContinuation) this.emit({ type: 'goal', text: asString(content) ?? '' });
  }

  private usage(data: JsonObject): void {
    const { session, isMetered } = this.memory;
    const isAside = ASIDE.test(asString(data.interactionType) ?? '');
    if (isAside && session) this.agent = `${session}:aside`;
    this.emit({ ...requestUsage(data), account: session });
    if (!isAside) isMetered.set(this.agent, true);
  }

  private reply(data: JsonObject): void {
    const { memory, agent } = this;
    const { isMetered, unmetered } = memory;
    const model = asString(data.model) ?? memory.model;
    // A reply may come in several chunks.
    if (!data.chunkIndex && !isMetered.get(agent)) {
      unmetered.replies += 1;
      if (model) this.emit({ type: 'conversation', model });
      this.emit({ type: 'step' });
    }
    const output = asCount(data.outputTokens);
    if (model && output > 0 && unmetered.replies > 0)
      unmetered.output.set(model, (unmetered.output.get(model) ?? 0) + output);
    isMetered.set(agent, false);
    const [calls, text] = [asObjects(data.toolRequests), asString(data.content)];
    for (const call of calls) this.emit(toolCall(call));
    if (calls.length === 0 && text) this.emit({ type: 'message', text });
    if (agent !== undefined) return;
    memory.answered = model;
    memory.turn = calls.length > 0 ? 'open' : 'answered';
  }

  private error({ errorType, errorCode, message, statusCode }: JsonObject): void {
    const { answered, model = answered } = this.memory;
    const detail = asString(message) ?? 'Copilot failed';
    const report = { detail, status: asCount(statusCode) || undefined, code: `${errorType} ${errorCode}` };
    const failure = errorType === 'quota' ? ({ kind: 'quota', detail } as const) : classifyFailure(report);
    this.fail(providerFault(failure, answered !== undefined && answered !== model), detail);
  }

  private shutdown(data: JsonObject): void {
    const { turn, unmetered, totals } = this.memory;
    // A version that records each request only repeats them here.
    const hasRecords = Object.keys(asObject(data.usageAccountingWatermarks) ?? {}).length > 0;
    const requests = addShutdown(totals, data.modelMetrics, unmetered.replies);
    if (!hasRecords) for (const total of totalEvents(totals)) this.emit(total);
    this.settle(hasRecords ? 0 : requests);
    if (turn === 'open') this.fail(retried(CUT_SHORT), asString(data.errorReason) ?? CUT_SHORT);
  }

  /** Only the last line of the stream names its session. */
  private result({ sessionId, exitCode }: JsonObject): void {
    this.memory.session ??= asString(sessionId);
    this.emit({ type: 'conversation' });
    if (this.memory.turn) this.end(exitCode ? `Copilot exited with code ${exitCode}` : undefined);
  }

  /** Closes the count of replies without usage, of which a total has covered this many. */
  private settle(covered: number, reason = NO_TOTAL): void {
    if (this.memory.unmetered.replies > covered) this.emit({ type: 'gap', reason });
    this.memory.unmetered = { replies: 0, output: new Map() };
  }

  private fail(fault: AgentEvent, error: string): void {
    this.emit(fault);
    this.end(error);
  }

  private end(error: string | undefined): void {
    this.memory.turn = undefined;
    this.emit({ type: 'end', ok: error === undefined, error });
  }

  private emit(event: AgentEvent): void {
    const { ts, agent, memory } = this;
    if (agent !== undefined && !memory.isMetered.has(agent)) {
      memory.isMetered.set(agent, false);
      this.onEvent({ type: 'conversation', ts, conversation: agent, parent: memory.session ?? '' });
    }
    this.onEvent(Object.assign(event, { ts, conversation: agent ?? memory.session }));
  }
}
