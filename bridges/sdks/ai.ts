import { asObject, asObjects, type JsonObject, parseObject } from '../../protocol/json.js';
import { totalTokens } from '../../protocol/tokens.js';
import { type Attempt, Guard, type Models, type Question, type Sdk, textOf } from '../kit/sdk/guard.js';
import type { Link } from '../kit/sdk/link.js';
import { disjointTokens, type Reply } from '../kit/sdk/turn.js';

/** What aac uses of a language model of Vercel's AI SDK, in versions 3 and 4 of its specification. */
export interface AiModel {
  readonly specificationVersion: 'v3' | 'v4';
  readonly provider: string;
  readonly modelId: string;
  readonly supportedUrls: unknown;
  doGenerate(options: CallOptions): PromiseLike<{ content: unknown; usage: unknown }>;
  doStream(options: CallOptions): PromiseLike<{ stream: ReadableStream<unknown> }>;
}

interface CallOptions {
  prompt: readonly unknown[];
  tools?: readonly unknown[];
}

const SDK: Sdk<AiModel> = {
  agent: 'ai-sdk',
  method: 'doGenerate',
  check({ specificationVersion: version, modelId }) {
    // Before that, each provider counted its cache in a way of its own.
    if (/^v[12]$/.test(version))
      throw new TypeError(
        `withAac needs a provider for AI SDK 6 or later, and ${modelId} has specification ${version}`,
      );
  },
  idOf: ({ modelId }) => modelId,
  providerOf: ({ provider }) => provider.split('.')[0],
};

/** A language model that hands each request to one of the given ones. */
export function guardedModel(models: Models<AiModel>, link: Promise<Link>): AiModel {
  const guard = new Guard(SDK, models, link);
  const { specificationVersion, provider, modelId, supportedUrls } = guard.first;
  return {
    specificationVersion,
    provider,
    modelId,
    supportedUrls,
    doGenerate: (options) =>
      guard.request(questionOf(options), async (attempt) => {
        const result = await attempt.model.doGenerate(optionsFor(attempt, options));
        await attempt.replied(replyOf(asObjects(result.content), result.usage));
        return result;
      }),
    doStream: (options) =>
      guard.request(questionOf(options), async (attempt) => {
        const result = await attempt.model.doStream(optionsFor(attempt, options));
        return { ...result, stream: watched(result.stream, attempt) };
      }),
  };
}

function questionOf({ prompt, tools }: CallOptions): Question<unknown> {
  const messages = asObjects(prompt);
  const parts = messages.filter(({ role }) => role === 'tool').flatMap(({ content }) => asObjects(content));
  const results = parts
    .filter(({ type }) => type === 'tool-result')
    .map(({ toolCallId, output }) => {
      const { type, value } = asObject(output) ?? {};
      const denied = type === 'execution-denied' || undefined;
      return { id: String(toolCallId), ok: !denied && !String(type).startsWith('error'), output: value, denied };
    });
  return { goal: textOf(messages.findLast(({ role }) => role === 'user')?.content), results, tools };
}

function optionsFor({ nudge, tools }: Attempt<AiModel, unknown>, options: CallOptions): CallOptions {
  const added = nudge ? [{ role: 'user', content: [{ type: 'text', text: nudge }] }] : [];
  return { ...options, tools, prompt: [...options.prompt, ...added] };
}

function replyOf(parts: readonly JsonObject[], usage: unknown): Reply {
  const { inputTokens, outputTokens } = asObject(usage) ?? {};
  const { total: prompt, cacheRead: cache_read, cacheWrite: cache_write } = asObject(inputTokens) ?? {};
  const { total: output, reasoning } = asObject(outputTokens) ?? {};
  const calls = parts
    .filter(({ type, providerExecuted }) => type === 'tool-call' && !providerExecuted)
    .map(({ toolCallId, toolName, input }) => ({
      id: String(toolCallId),
      name: String(toolName),
      input: parseObject(String(input)) ?? input,
    }));
  return { tokens: disjointTokens({ prompt, cache_read, cache_write, output, reasoning }), text: textOf(parts), calls };
}

/** The same parts, with the reply reported before its `finish` goes on. */
function watched(stream: ReadableStream<unknown>, attempt: Attempt<AiModel, unknown>): ReadableStream<unknown> {
  const reader = stream.getReader();
  const content: JsonObject[] = [];
  let failure: unknown;
  let report: Promise<void> | undefined;
  const fail = (error: unknown): Promise<void> => {
    report ??= attempt.failed(error ?? 'the stream ended early');
    return report;
  };
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await reader.read().catch(async (error: unknown) => {
        await fail(error);
        throw error;
      });
      if (done) return fail(failure).then(() => controller.close());
      const part = asObject(value) ?? {};
      if (part.type === 'text-delta') content.push({ type: 'text', text: part.delta });
      else if (part.type === 'tool-call') content.push(part);
      else if (part.type === 'error') failure = part.error;
      else if (part.type === 'finish') {
        const reply = replyOf(content, part.usage);
        // A provider ends a stream that has failed with a `finish` too.
        report ??= failure && totalTokens(reply.tokens) === 0 ? attempt.failed(failure) : attempt.replied(reply);
        await report;
      }
      controller.enqueue(value);
    },
    async cancel(reason) {
      await Promise.all([fail(reason), reader.cancel(reason)]);
    },
  });
}
