import { asObject, asObjects, asString, type JsonObject } from '../../../protocol/json.js';
import type { ToolCall } from '../scenario.js';
import { chat } from './chat.js';
import type { Answer, Dialect } from './dialect.js';

/** OpenAI's Responses API, as Codex uses it. */
export const responses: Dialect = {
  reports: { cache_write: true, reasoning: true },
  read(path, body) {
    if (!path.endsWith('/responses')) return undefined;
    const input = asObjects(body.input);
    const declared = [body, ...input].flatMap((holder) => asObjects(holder.tools));
    return {
      model: String(body.model),
      effort: asString(asObject(body.reasoning)?.effort),
      stream: body.stream === true,
      tools: declared
        .flatMap((tool) => (tool.tools ? asObjects(tool.tools) : [tool]))
        .map((tool) => String(tool.name ?? tool.type)),
      messages: input.filter((item) => !item.tools),
    };
  },
  error: chat.error,
  whole,
  frames(answer) {
    const response = whole(answer);
    return [
      { type: 'response.created', response: { id: response.id, model: response.model } },
      ...response.output.flatMap((item, output_index) => [
        ...(item.type === 'message' ? textFrames(item, output_index, answer.text) : []),
        { type: 'response.output_item.done', output_index, item },
      ]),
      { type: 'response.completed', response },
    ];
  },
};

function whole({ id, question, text, thought, calls, usage }: Answer) {
  const phase = calls.length > 0 ? 'commentary' : 'final_answer';
  const codeMode = !question.tools.includes('exec_command');
  const output: JsonObject[] = [
    ...(thought ? [{ id: `rs_${id}`, type: 'reasoning', summary: [{ type: 'summary_text', text: thought }] }] : []),
    ...(text
      ? [{ id: `msg_${id}`, type: 'message', role: 'assistant', phase, content: [{ type: 'output_text', text }] }]
      : []),
    ...calls.map((call, index) => callItem(codeMode ? inCell(call) : call, `${id}_${index}`)),
  ];
  const prompt = usage.input + usage.cache_read + usage.cache_write;
  return {
    id: `resp_${id}`,
    model: question.model,
    status: 'completed',
    output: output.map((item): JsonObject => (item.type === 'message' ? { ...item, status: 'completed' } : item)),
    usage: {
      input_tokens: prompt,
      input_tokens_details: { cached_tokens: usage.cache_read, cache_write_tokens: usage.cache_write },
      output_tokens: usage.output,
      output_tokens_details: { reasoning_tokens: usage.reasoning },
      total_tokens: prompt + usage.output,
    },
  };
}

/** Most models are offered only `exec`, and call the other tools from JavaScript. */
function inCell(call: ToolCall): ToolCall {
  if (call.direct || call.name === 'exec') return call;
  const name = call.namespace ? `${call.namespace}__${call.name}` : call.name;
  return { name: 'exec', args: `text(await tools.${name}(${JSON.stringify(call.args ?? {})}));` };
}

function callItem({ name, namespace, args = {} }: ToolCall, id: string): JsonObject {
  const call = { call_id: `call_${id}`, name };
  return typeof args === 'string'
    ? { id: `ctc_${id}`, type: 'custom_tool_call', ...call, input: args }
    : { id: `fc_${id}`, type: 'function_call', ...call, namespace, arguments: JSON.stringify(args) };
}

function textFrames(item: JsonObject, output_index: number, delta = ''): JsonObject[] {
  return [
    { type: 'response.output_item.added', output_index, item: { ...item, content: [] } },
    { type: 'response.output_text.delta', output_index, item_id: item.id, content_index: 0, delta },
  ];
}
