import type { AgentEvent } from '../../../protocol/events.js';
import {
  asAmount,
  asCount,
  asObject,
  asObjects,
  asString,
  asTime,
  type JsonObject,
  valueAt,
} from '../../../protocol/json.js';
import { addTokens, toTokens, totalTokens } from '../../../protocol/tokens.js';
import { tokensOf } from '../stream.js';
import { toolCall, toolResult } from '../tools.js';

const NO_REASONING = "Cline's log leaves out the tokens of reasoning";
const PROMPT_TAGS = /^<user_input[^>]*>|<\/user_input>$/g;

/** `ID.messages.json`, with the manifest of its folder. A sub-agent's ID begins with its session's. */
export function* sessionEvents(id: string, messages: JsonObject[], manifest: JsonObject): Generator<AgentEvent> {
  const parent = id.includes('__') ? id.split('__')[0] : undefined;
  let [requests, all] = [toTokens(), toTokens()];
  yield { type: 'conversation', parent, cwd: asString(manifest.cwd), model: asString(manifest.model) };
  for (const [place, message] of messages.entries()) {
    const ts = asTime(message.ts);
    const metrics = asObject(message.metrics) ?? {};
    const tokens = tokensOf(metrics, asCount(metrics.reasoningTokenCount));
    all = addTokens(all, tokens);
    // A task that was carried over from the older format has its whole usage on one reply, which has no time.
    if (totalTokens(tokens) > 0 && ts !== undefined) {
      requests = addTokens(requests, tokens);
      const model = asString(asObject(message.modelInfo)?.id);
      // A model that Cline has no price for costs 0.
      const cost_usd = asAmount(metrics.cost) || undefined;
      yield { type: 'usage', ts, request: asString(message.id) ?? `${ts}:${place}`, model, ...tokens, cost_usd };
    } else if (message.role === 'assistant') yield { type: 'step', ts };
    for (const event of contentOf(message)) yield { ...event, ts };
  }
  const stated = tokensOf(asObject(parent ? undefined : valueAt(manifest, ['metadata', 'usage'])) ?? {}, 0);
  const total = totalTokens(stated) > totalTokens(all) ? stated : all;
  if (totalTokens(total) > totalTokens(requests)) yield { type: 'usage', scope: 'conversation', ...total };
  if (totalTokens(total) > 0 && all.reasoning === 0) yield { type: 'gap', reason: NO_REASONING };
}

function* contentOf({ role, content, metadata }: JsonObject): Generator<AgentEvent> {
  const isFromCline = asObject(metadata)?.userRunSpan === 0;
  for (const block of typeof content === 'string' ? [{ text: content }] : asObjects(content)) {
    const { type, id, name, input, tool_use_id, content: output, is_error, text }: JsonObject = block;
    if (type === 'tool_use') yield toolCall({ toolCallId: id, toolName: name, input });
    else if (type === 'tool_result') yield toolResult({ toolCallId: tool_use_id, output, error: is_error && output });
    else if (typeof text !== 'string' || isFromCline) continue;
    else yield role === 'user' ? { type: 'goal', text: text.replace(PROMPT_TAGS, '') } : { type: 'message', text };
  }
}
