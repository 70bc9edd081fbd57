import { asObject, asObjects, asString } from '../../../protocol/json.js';
import { type Answer, type Dialect, pieces } from './dialect.js';

/** OpenAI's Chat Completions API. */
export const chat: Dialect = {
  reports: { cache_write: false, reasoning: true },
  read(path, body) {
    if (!path.endsWith('/chat/completions')) return undefined;
    return {
      model: String(body.model),
      effort: asString(body.reasoning_effort),
      stream: body.stream === true,
      tools: asObjects(body.tools).map((tool) => String(asObject(tool.function)?.name)),
      messages: asObjects(body.messages),
    };
  },
  error: ({ message, code, fields }) => ({ error: { message, type: code ?? 'mock_error', code, ...fields } }),
  whole(answer) {
    const message = { role: 'assistant', content: answer.text ?? null, tool_calls: toolCalls(answer) };
    return {
      ...head(answer, 'chat.completion'),
      choices: [{ index: 0, finish_reason: finishReason(answer), message }],
      usage: wireUsage(answer),
    };
  },
  frames(answer) {
    const chunk = head(answer, 'chat.completion.chunk');
    const deltas = [
      { role: 'assistant' },
      ...pieces(answer.thought).map((piece) => ({ reasoning_content: piece })),
      ...pieces(answer.text).map((content) => ({ content })),
      ...toolCalls(answer).map((call) => ({ tool_calls: [call] })),
    ];
    return [
      ...deltas.map((delta) => ({ ...chunk, choices: [{ index: 0, delta, finish_reason: null }] })),
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason: finishReason(answer) }] },
      { ...chunk, choices: [], usage: wireUsage(answer) },
      '[DONE]',
    ];
  },
};

function head({ id, question }: Answer, object: string) {
  return { id: `chatcmpl-${id}`, object, created: 1, model: question.model };
}

function finishReason({ calls }: Answer): string {
  return calls.length > 0 ? 'tool_calls' : 'stop';
}

function toolCalls({ id, calls }: Answer): object[] {
  return calls.map(({ name, args = {} }, index) => ({
    index,
    id: `call_${id}_${index}`,
    type: 'function',
    function: { name, arguments: JSON.stringify(args) },
  }));
}

function wireUsage({ usage }: Answer): object {
  const prompt = usage.input + usage.cache_read;
  return {
    prompt_tokens: prompt,
    completion_tokens: usage.output,
    total_tokens: prompt + usage.output,
    prompt_tokens_details: { cached_tokens: usage.cache_read },
    completion_tokens_details: { reasoning_tokens: usage.reasoning },
  };
}
