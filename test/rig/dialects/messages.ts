import { asObject, asObjects, asString, type JsonObject } from '../../../protocol/json.js';
import { type Answer, type Dialect, pieces } from './dialect.js';

const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

/** Anthropic's Messages API. */
export const messages: Dialect = {
  reports: { cache_write: true, reasoning: false },
  read(path, body) {
    if (path !== '/v1/messages') return undefined;
    const conversation = asObjects(body.messages);
    // Newer models take a change of effort on a message, which keeps the prompt cache.
    const efforts = [body, ...conversation].map((holder) => asString(asObject(holder.output_config)?.effort));
    return {
      model: String(body.model),
      effort: efforts.findLast(Boolean),
      stream: body.stream === true,
      tools: asObjects(body.tools).map((tool) => String(tool.name)),
      messages: conversation,
    };
  },
  other: (path) => (path.endsWith('/count_tokens') ? { input_tokens: 100 } : undefined),
  error: ({ status, message, code, fields }) => ({
    type: 'error',
    error: { type: code ?? ERROR_TYPES[status] ?? 'api_error', message, ...fields },
  }),
  whole,
  frames(answer) {
    const message = whole(answer);
    const { content, stop_reason, usage } = message;
    return [
      {
        type: 'message_start',
        message: { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
      },
      ...content.flatMap(blockFrames),
      {
        type: 'message_delta',
        delta: { stop_reason, stop_sequence: null },
        usage: { output_tokens: usage.output_tokens },
      },
      { type: 'message_stop' },
    ];
  },
};

function whole({ id, question, text, thought, calls, usage }: Answer) {
  const content: JsonObject[] = [
    ...(thought ? [{ type: 'thinking', thinking: thought, signature: 'bW9jaw==' }] : []),
    ...(text ? [{ type: 'text', text }] : []),
    ...calls.map(({ name, args = {} }, index) => ({ type: 'tool_use', id: `toolu_${id}_${index}`, name, input: args })),
  ];
  return {
    id: `msg_${id}`,
    type: 'message',
    role: 'assistant',
    model: question.model,
    content,
    stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn',
    stop_sequence: null,
    usage: {
      input_tokens: usage.input,
      cache_creation_input_tokens: usage.cache_write,
      cache_read_input_tokens: usage.cache_read,
      output_tokens: usage.output,
    },
  };
}

function blockFrames(block: JsonObject, index: number): JsonObject[] {
  const frames = (empty: object, deltas: object[]) => [
    { type: 'content_block_start', index, content_block: { ...block, ...empty } },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ];
  if (block.type === 'thinking') {
    return frames({ thinking: '', signature: '' }, [
      { type: 'thinking_delta', thinking: block.thinking },
      { type: 'signature_delta', signature: block.signature },
    ]);
  }
  if (block.type === 'text') {
    const deltas = pieces(String(block.text)).map((text) => ({ type: 'text_delta', text }));
    return frames({ text: '' }, deltas);
  }
  const deltas = pieces(JSON.stringify(block.input)).map((json) => ({ type: 'input_json_delta', partial_json: json }));
  return frames({ input: {} }, deltas);
}
