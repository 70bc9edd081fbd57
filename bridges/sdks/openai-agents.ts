import { asCount, asObject, asObjects, parseObject } from '../../protocol/json.js';
import { type Attempt, Guard, type Question, textOf } from '../kit/sdk/guard.js';
import type { Link } from '../kit/sdk/link.js';
import { disjointTokens, type Reply } from '../kit/sdk/turn.js';

/** What aac uses of a `Model` of the OpenAI Agents SDK. */
export interface AgentsModel {
  getResponse(request: ModelRequest): Promise<unknown>;
  getStreamedResponse(request: ModelRequest): AsyncIterable<unknown>;
  getRetryAdvice?(failure: { request: ModelRequest }): unknown;
}

interface ModelRequest {
  input: string | readonly unknown[];
  tools: readonly unknown[];
}

/** A model that hands each request to one of the given ones. The SDK's models keep their IDs private, hence the keys. */
export function guardedModel(models: Readonly<Record<string, AgentsModel>>, link: Promise<Link>): AgentsModel {
  const guard = new Guard<AgentsModel>({ agent: 'openai-agents', method: 'getResponse' }, models, link);
  return {
    getRetryAdvice: (failure) => guard.first.getRetryAdvice?.(failure),
    getResponse: (request) =>
      guard.request(questionOf(request), async (attempt) => {
        const response = await attempt.model.getResponse(requestFor(attempt, request));
        await attempt.replied(replyOf(response));
        return response;
      }),
    async *getStreamedResponse(request) {
      yield* await guard.request(questionOf(request), async (attempt) => {
        const events = attempt.model.getStreamedResponse(requestFor(attempt, request))[Symbol.asyncIterator]();
        // The request is made, and refused, only when its first event is asked for.
        return watched(await events.next(), events, attempt);
      });
    },
  };
}

function itemsOf({ input }: ModelRequest): readonly unknown[] {
  return typeof input === 'string' ? [{ role: 'user', content: input }] : input;
}

function questionOf(request: ModelRequest): Question<unknown> {
  const items = asObjects(itemsOf(request));
  const results = items
    .filter(({ type, callId }) => callId !== undefined && /_(result|output)$/.test(String(type)))
    .map(({ callId, output }) => ({ id: String(callId), output: asObject(output)?.text ?? output }));
  return { goal: textOf(items.findLast(({ role }) => role === 'user')?.content), results, tools: request.tools };
}

function requestFor({ nudge, tools = [] }: Attempt<AgentsModel, unknown>, request: ModelRequest): ModelRequest {
  return { ...request, tools, input: nudge ? [...itemsOf(request), { role: 'user', content: nudge }] : request.input };
}

function replyOf(response: unknown): Reply {
  const { usage, output } = asObject(response) ?? {};
  const { inputTokens, outputTokens, inputTokensDetails, outputTokensDetails } = asObject(usage) ?? {};
  // A streamed response has one object of details, and a whole one a list of them.
  const detail = (details: unknown, key: string): number =>
    asObjects([details].flat()).reduce((sum, each) => sum + asCount(each[key]), 0);
  const tokens = disjointTokens({
    prompt: inputTokens,
    cache_read: detail(inputTokensDetails, 'cached_tokens'),
    cache_write: detail(inputTokensDetails, 'cache_write_tokens'),
    output: outputTokens,
    reasoning: detail(outputTokensDetails, 'reasoning_tokens'),
  });
  const items = asObjects(output);
  const calls = items
    .filter(({ type, callId }) => callId !== undefined && String(type).endsWith('_call'))
    .map((call) => ({
      id: String(call.callId),
      name: String(call.name ?? call.type),
      input: parseObject(String(call.arguments)) ?? call.arguments ?? call.action ?? call.operation,
    }));
  const text = items.map(({ role, content }) => (role === 'assistant' ? textOf(content) : '')).join('');
  return { tokens, text, calls };
}

async function* watched(
  first: IteratorResult<unknown>,
  events: AsyncIterator<unknown>,
  attempt: Attempt<AgentsModel, unknown>,
): AsyncIterable<unknown> {
  let isReported = false;
  let failure: unknown = 'the stream ended early';
  try {
    for (let next = first; !next.done; next = await events.next()) {
      const { type, response } = asObject(next.value) ?? {};
      if (type === 'response_done') {
        isReported = true;
        await attempt.replied(replyOf(response));
      }
      yield next.value;
    }
  } catch (error) {
    failure = error;
    throw error;
  } finally {
    if (!isReported) await attempt.failed(failure);
    await events.return?.();
  }
}
