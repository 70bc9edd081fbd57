import { HumanMessage } from '@langchain/core/messages';
import { asObject, asObjects, asString, type JsonObject } from '../../protocol/json.js';
import { Guard, type Models, type Question, type Sdk, textOf } from '../kit/sdk/guard.js';
import type { Link } from '../kit/sdk/link.js';
import { disjointTokens, type Reply } from '../kit/sdk/turn.js';

/** What aac uses of a LangChain chat model. */
export interface ChatModel {
  invoke(...args: never[]): unknown;
}

interface ModelRequest {
  model: unknown;
  messages: readonly unknown[];
  tools?: readonly unknown[];
}

/** Middleware for `createAgent`. A node of any other LangGraph graph calls `wrapModelCall` itself. */
export interface AacMiddleware {
  name: string;
  wrapModelCall<Request extends ModelRequest, Response>(
    request: Request,
    handler: (request: Request) => Response | Promise<Response>,
  ): Promise<Response>;
}

const SDK: Sdk<ChatModel> = {
  agent: 'langchain',
  method: 'invoke',
  idOf: (model) => asObject(model)?.model ?? asObject(model)?.modelName,
  providerOf: (model) => (model as { _llmType?(): string })._llmType?.(),
};

export function guardingMiddleware(models: Models<ChatModel>, link: Promise<Link>): AacMiddleware {
  const guard = new Guard(SDK, models, link);
  return {
    name: 'aac',
    wrapModelCall: (request, handler) =>
      guard.request(questionOf(request), async ({ model, tools, nudge, replied }) => {
        const messages = nudge ? [...request.messages, new HumanMessage(nudge)] : request.messages;
        const response = await handler({ ...request, model, tools, messages });
        await replied(replyOf(asObject(response) ?? {}));
        return response;
      }),
  };
}

function questionOf({ messages, tools }: ModelRequest): Question<unknown> {
  const all = asObjects(messages);
  const results = all
    .filter(({ tool_call_id }) => tool_call_id !== undefined)
    .map(({ tool_call_id, status, content }) => ({
      id: String(tool_call_id),
      ok: status !== 'error',
      output: content,
    }));
  const prompt = all.findLast(({ type, role }) => type === 'human' || role === 'user');
  return { goal: textOf(prompt?.content), results, tools };
}

/** A structured answer comes as a list that starts with the model's message. Its tool call is the answer, and is not run. */
function replyOf(response: JsonObject): Reply {
  const { usage_metadata, content } = asObjects(response.messages)[0] ?? response;
  const { input_tokens, output_tokens, input_token_details, output_token_details } = asObject(usage_metadata) ?? {};
  const tokens = disjointTokens({
    prompt: input_tokens,
    cache_read: asObject(input_token_details)?.cache_read,
    cache_write: asObject(input_token_details)?.cache_creation,
    output: output_tokens,
    reasoning: asObject(output_token_details)?.reasoning,
  });
  const calls = asObjects(response.tool_calls).map(({ id, name, args }) => ({
    id: asString(id) ?? '',
    name: String(name),
    input: args,
  }));
  return { tokens, text: textOf(content), calls };
}
