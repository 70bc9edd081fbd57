import type { Host, LineVerdict } from '../../protocol/bridge.js';
import type { AgentEvent, EventOf } from '../../protocol/events.js';
import { asAmount, asCount, asObject, asString, asTime, type JsonObject } from '../../protocol/json.js';
import { type Tokens, toTokens, totalTokens } from '../../protocol/tokens.js';
import { classifyFailure, providerFault, retried } from '../kit/failure.js';
import { SUBMIT, toolCall, toolResult } from './tools.js';

const OTHER_LINES = new Set<unknown>(['run_abort_requested', 'hook_event', 'team_event', 'team_restored']);
const MAX_UNNAMED = 10_000;
const UNANSWERED = { type: 'gap', reason: 'Cline was ended during a request, which it does not count' } as const;

/** Reads `cline --json`. */
export class ClineStream {
  /** Only the last lines name the model. Until it is known, requests count as steps, and their usage waits. */
  model: string | undefined;
  /** The agent that the user started, and how many iterations it has begun. */
  main: { agent: unknown; conversation: string | undefined; iteration: number } | undefined;
  readonly #unnamed: EventOf<'usage'>[] = [];
  readonly #subagents = new Set<string | undefined>();
  /** The calls that the plugin has told of, which the stream shows only later. */
  readonly #announced = new Set<unknown>();
  #reasoning = 0;
  #awaitsReply = false;
  #hasEnded = false;
  #ts: number | undefined;
  /** The error of this iteration. One that is recoverable is the model's own mistake, such as a loop. */
  #error: { detail: string; isMistake: boolean } | undefined;

  constructor(private readonly host: Pick<Host, 'emit'>) {}

  decode(line: JsonObject): LineVerdict {
    this.#ts = asTime(line.ts);
    if (line.type === 'agent_event') this.#agentEvent(asObject(line.event) ?? {});
    else if (line.type === 'run_start') this.model = asString(line.modelId);
    else if (line.type === 'run_result') this.#result(line);
    else if (line.type === 'run_aborted') this.#hasEnded = line.reason !== 'local_abort';
    else if (!OTHER_LINES.has(line.type)) return 'foreign';
    return 'known';
  }

  /** Whether the stream has shown the main agent's iteration begin, or with `replied` its request's usage too. */
  hasReached(iteration: number, replied: boolean): boolean {
    return (this.main?.iteration ?? 0) >= iteration && !(replied && this.#awaitsReply);
  }

  announce(call: JsonObject): void {
    this.#announced.add(call.toolCallId);
    this.#emit(toolCall(call));
  }

  finish(): void {
    this.#release();
    if (this.#awaitsReply && !this.#hasEnded) this.#emit(UNANSWERED);
  }

  #emit(event: AgentEvent, conversation = this.main?.conversation): void {
    this.host.emit({ ts: this.#ts, conversation, ...event });
  }

  #agentEvent(event: JsonObject): void {
    const conversation = asString(event.conversationId);
    if (this.main === undefined) {
      this.main = { agent: event.agentId, conversation, iteration: 0 };
      this.#emit({ type: 'conversation', model: this.model });
    }
    if (!event.parentAgentId) this.#follow(event, this.main);
    else if (!this.#subagents.has(conversation)) {
      this.#subagents.add(conversation);
      this.#emit({ type: 'conversation', parent: this.main.conversation }, conversation);
    }
    if (event.type === 'usage') this.#usage(event, conversation);
    if (event.type === 'content_start' && this.#announced.delete(event.toolCallId)) return;
    for (const each of contentOf(event)) this.#emit(each, conversation);
  }

  #follow(event: JsonObject, main: { iteration: number }): void {
    if (event.type === 'iteration_start') {
      main.iteration = asCount(event.iteration);
      this.#awaitsReply = true;
      this.#error = undefined;
    } else if (event.type === 'usage') this.#awaitsReply = false;
    else if (event.type === 'error') {
      const detail = asString(asObject(event.error)?.message) ?? 'Cline gave no reason';
      this.#error = { detail, isMistake: event.recoverable === true };
    }
  }

  #usage(event: JsonObject, conversation: string | undefined): void {
    const tokens = tokensOf(event, asCount(event.reasoningTokenCount));
    this.#reasoning += tokens.reasoning;
    // A model that Cline has no price for costs 0.
    const cost_usd = asAmount(event.cost) || undefined;
    const usage = { type: 'usage', ts: this.#ts, conversation, ...tokens, cost_usd } as const;
    const mayWait = this.model === undefined && cost_usd === undefined && this.#unnamed.length < MAX_UNNAMED;
    if (mayWait) this.#unnamed.push(usage);
    this.#emit(mayWait ? { type: 'step', tokens: totalTokens(tokens) } : { ...usage, model: this.model }, conversation);
  }

  #release(): void {
    for (const usage of this.#unnamed.splice(0)) this.#emit({ ...usage, model: this.model });
  }

  #result(line: JsonObject): void {
    this.#hasEnded = true;
    this.model = asString(asObject(line.model)?.id) ?? this.model;
    this.#emit({ type: 'conversation', model: this.model });
    this.#release();
    const total = tokensOf(asObject(line.usage) ?? {}, this.#reasoning);
    // The total includes sub-agents, so it would count again those that the stream has shown.
    if (this.#subagents.size === 0 && totalTokens(total) > 0) this.#emit({ type: 'usage', scope: 'run', ...total });
    this.#end(asString(line.finishReason), asString(line.text));
  }

  /** Cline exits 0 after an abort, whether it gave up on the model or something else ended the run. */
  #end(reason: string | undefined, text: string | undefined): void {
    const ok = reason === 'completed';
    const error = ok ? undefined : (this.#error?.detail ?? (text || `Cline ended the run as ${reason}`));
    if (error !== undefined && !this.#error?.isMistake) {
      if (reason === 'aborted') this.#emit(retried(error));
      else if (reason === 'error') this.#emit(providerFault(classifyFailure({ detail: error })));
    }
    this.#emit({ type: 'end', ok, error });
  }
}

function contentOf(event: JsonObject): AgentEvent[] {
  const isEnd = event.type === 'content_end';
  if (event.contentType === 'text') return isEnd ? messageOf(event.text) : [];
  if (event.contentType !== 'tool') return [];
  if (event.type !== 'content_start') return isEnd ? [toolResult(event)] : [];
  return [toolCall(event), ...messageOf(event.toolName === SUBMIT && asObject(event.input)?.summary)];
}

function messageOf(text: unknown): AgentEvent[] {
  return typeof text === 'string' ? [{ type: 'message', text }] : [];
}

/** Its input includes the cache, and its output leaves reasoning out. */
export function tokensOf(usage: JsonObject, reasoning: number): Tokens {
  const [cache_read, cache_write] = [asCount(usage.cacheReadTokens), asCount(usage.cacheWriteTokens)];
  const input = Math.max(0, asCount(usage.inputTokens) - cache_read - cache_write);
  return toTokens({ input, cache_read, cache_write, output: asCount(usage.outputTokens) + reasoning, reasoning });
}
