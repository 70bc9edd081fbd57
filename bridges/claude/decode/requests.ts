import { asCount, asObject, asString, type JsonObject } from '../../../protocol/json.js';
import { promptTokens, type Tokens } from '../../../protocol/tokens.js';
import type { Conversations } from './conversations.js';
import type { Emit, Place } from './place.js';
import { Recent } from './recent.js';

interface Report {
  request: string | undefined;
  model: string | undefined;
  tokens: Tokens;
  provisional: boolean;
}

/** Reports the usage of each model request, which Claude Code repeats on every content block of the reply. */
export class Requests {
  /** The models as the provider's replies name them. */
  readonly models = new Recent<true>();
  private readonly latest = new Recent<Report>();

  constructor(
    private readonly emit: Emit,
    private readonly conversations: Conversations,
  ) {}

  /** Until a reply has a stop reason, its output count is a placeholder. */
  message(message: JsonObject, line: JsonObject, place: Place): void {
    const usage = asObject(message.usage);
    if (!usage) return;
    const request = asString(message.id ?? line.requestId ?? line.request_id ?? line.uuid);
    const provisional = typeof message.stop_reason !== 'string';
    this.report({ request, model: asString(message.model), tokens: apiTokens(usage), provisional }, place);
  }

  streamEvent(event: JsonObject, line: JsonObject, place: Place): void {
    if (event.type === 'message_start') {
      this.message(asObject(event.message) ?? {}, line, place);
      return;
    }
    const started = this.latest.get(place.conversation ?? '');
    const usage = asObject(event.usage);
    if (!started || !usage || (line.api_message_id ?? started.request) !== started.request) return;
    const final = apiTokens(usage);
    const tokens =
      promptTokens(final) > promptTokens(started.tokens)
        ? final
        : { ...started.tokens, output: final.output, reasoning: final.reasoning };
    this.report({ ...started, tokens, provisional: false }, place);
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

  private report(report: Report, place: Place): void {
    const { request, model, tokens, provisional } = report;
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

function isRepeat(previous: Report | undefined, next: Report): boolean {
  return (
    previous?.request !== undefined &&
    previous.request === next.request &&
    (next.provisional || !previous.provisional) &&
    next.tokens.output <= previous.tokens.output &&
    promptTokens(next.tokens) <= promptTokens(previous.tokens)
  );
}
