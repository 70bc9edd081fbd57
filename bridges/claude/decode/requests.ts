import type { ServiceTier } from '../../../protocol/events.js';
import { asAmount, asCount, asObject, asObjects, asString, type JsonObject } from '../../../protocol/json.js';
import { promptTokens, type Tokens } from '../../../protocol/tokens.js';
import { Recent } from '../../kit/recent.js';
import type { Conversations } from './conversations.js';
import type { Emit, Place } from './place.js';

/** These passes of a request are billed beside its own counts. */
const EXTRA_PASSES = new Set<unknown>(['advisor_message', 'compaction']);
/** No reply of this many characters is a single token. */
const LONG_REPLY = 400;

export interface Report {
  /** As the reply gives them. */
  id?: string;
  requestId?: unknown;
  request: string | undefined;
  model: string | undefined;
  tokens: Tokens;
  tier?: ServiceTier;
  usd?: number;
  provisional: boolean;
  /** A prompt or a tool's result has come since. */
  isAnswered?: boolean;
}

/** Reports the usage of each model request, which Claude Code repeats on every content block of the reply. */
export class Requests {
  /** The models as the provider's replies name them. */
  readonly models = new Recent<true>();

  constructor(
    private readonly emit: Emit,
    private readonly conversations: Conversations,
    /** By conversation. */
    private readonly latest: Map<string, Report> = new Recent(),
  ) {}

  /** Gives the name of the reply's request. Until a reply has a stop reason, its output count is a placeholder. */
  message(message: JsonObject, line: JsonObject, place: Place): string | undefined {
    const id = asString(message.id ?? line.requestId ?? line.request_id ?? line.uuid);
    const usage = asObject(message.usage);
    if (!usage) return id;
    const [tokens, requestId, model] = [apiTokens(usage), line.requestId ?? line.request_id, asString(message.model)];
    const provisional =
      typeof message.stop_reason !== 'string' ||
      (tokens.output <= 1 && JSON.stringify(message.content ?? '').length > LONG_REPLY);
    const usd = asAmount(line.costUSD) || undefined;
    const report = { id, requestId, request: id, model, tokens, tier: tierOf(usage), usd, provisional };
    const previous = this.latest.get(place.conversation ?? '');
    const namesake = previous ?? this.latest.get(this.conversations.session ?? '');
    if (id !== undefined && namesake?.id === id) {
      const isNew = isAnotherRequest(namesake, report, !previous || previous.isAnswered === true);
      report.request = isNew ? `${id}:${line.uuid ?? requestId ?? promptTokens(tokens)}` : namesake.request;
    }
    this.report(report, place);
    this.extraPasses(usage, report, place);
    return report.request;
  }

  answered({ conversation = '' }: Place): void {
    const latest = this.latest.get(conversation);
    if (latest) latest.isAnswered = true;
  }

  streamEvent(event: JsonObject, line: JsonObject, place: Place): void {
    if (event.type === 'message_start') {
      this.answered(place);
      this.message(asObject(event.message) ?? {}, line, place);
      return;
    }
    const started = this.latest.get(place.conversation ?? '');
    const usage = asObject(event.usage);
    if (!started || !usage || (line.api_message_id ?? started.id) !== started.id) return;
    const final = apiTokens(usage);
    const tokens =
      promptTokens(final) > promptTokens(started.tokens)
        ? final
        : { ...started.tokens, output: final.output, reasoning: final.reasoning };
    this.report({ ...started, tokens, tier: tierOf(usage) ?? started.tier, provisional: false }, place);
    this.extraPasses(usage, started, place);
  }

  /**
   * A foreground sub-agent's last request may have no line of its own, and shows only in its caller's tool result. It
   * is a step, but its tokens are left to the totals, which may have brought them in already.
   */
  lastOfSubagent(result: JsonObject, call: string | undefined, place: Place): void {
    const usage = asObject(result.usage);
    const previous = this.latest.get(place.conversation ?? '');
    if (!usage || (previous && promptTokens(previous.tokens) === promptTokens(apiTokens(usage)))) return;
    const model = previous?.model ?? asString(result.resolvedModel);
    const account = this.conversations.session;
    this.emit({ type: 'usage', ...place, model, request: `${call}:last`, account, provisional: true });
  }

  /** An advisor has a model and a context of its own, so its passes are a conversation below the one that asked. */
  private extraPasses(usage: JsonObject, { request, model }: Report, { ts }: Place): void {
    for (const [index, pass] of asObjects(usage.iterations).entries()) {
      if (!EXTRA_PASSES.has(pass.type)) continue;
      const conversation = `${this.conversations.session}:${pass.type}`;
      const report = { model: asString(pass.model) ?? model, tokens: apiTokens(pass), provisional: false };
      this.conversations.start(conversation, undefined, ts);
      this.report({ ...report, request: `${request}:${pass.type}:${index}` }, { conversation, ts });
    }
  }

  private report(report: Report, place: Place): void {
    const { request, model, tokens, tier, usd, provisional } = report;
    const key = place.conversation ?? '';
    if (isRepeat(this.latest.get(key), report)) return;
    this.latest.set(key, report);
    if (model) this.models.set(model, true);
    const account = this.conversations.isMain(place) ? undefined : this.conversations.session;
    const { conversation, ts } = place;
    const { input, cache_read, cache_write, cache_write_1h, output, reasoning } = tokens;
    // Spreading them would take several times as long, at every request.
    this.emit({
      type: 'usage',
      conversation,
      ts,
      input,
      cache_read,
      cache_write,
      cache_write_1h,
      output,
      reasoning,
      tier,
      cost_usd: usd,
      model,
      request,
      account,
      provisional,
    });
  }
}

/** The Messages API's `usage`, whose buckets are already disjoint. */
export function apiTokens(usage: JsonObject): Tokens {
  return {
    input: asCount(usage.input_tokens),
    cache_read: asCount(usage.cache_read_input_tokens),
    cache_write: asCount(usage.cache_creation_input_tokens),
    cache_write_1h: asCount(asObject(usage.cache_creation)?.ephemeral_1h_input_tokens),
    output: asCount(usage.output_tokens),
    reasoning: asCount(asObject(usage.output_tokens_details)?.thinking_tokens),
  };
}

/** The priority tier is capacity that was paid for in advance, and has no rate of its own. */
function tierOf({ speed, service_tier }: JsonObject): ServiceTier | undefined {
  return speed === 'fast' ? speed : service_tier === 'batch' ? service_tier : undefined;
}

/** A relay may give every reply one ID. But a tool's result can also come between two blocks of one reply. */
function isAnotherRequest(previous: Report, next: Report, isAnswered: boolean): boolean {
  if (previous.requestId && next.requestId && previous.requestId !== next.requestId) return true;
  const [before, now] = [promptTokens(previous.tokens), promptTokens(next.tokens)];
  if (!isAnswered || before === 0 || now === 0) return false;
  const isTrusted = next.requestId !== undefined || next.id?.startsWith('msg_');
  return before === now ? !isTrusted && !previous.provisional : next.requestId === undefined || !previous.provisional;
}

function isRepeat(previous: Report | undefined, next: Report): boolean {
  return (
    previous?.request !== undefined &&
    previous.request === next.request &&
    (next.provisional || !previous.provisional) &&
    next.tokens.output <= previous.tokens.output &&
    promptTokens(next.tokens) <= promptTokens(previous.tokens)
  );
}
