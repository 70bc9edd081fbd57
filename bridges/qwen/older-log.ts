import { asObject, asObjects, type JsonObject } from '../../protocol/json.js';

/** Early versions kept a session as one document, in the form of the harness that Qwen Code was forked from. */
export function isOlderLog(document: JsonObject): boolean {
  return 'projectHash' in document && asObjects(document.messages).some(({ type }) => type === 'qwen');
}

/** Its messages as the records that later versions write. */
export function* recordsOfOlderLog(document: JsonObject): Generator<JsonObject> {
  for (const { type, timestamp, content, model, tokens, toolCalls } of asObjects(document.messages)) {
    const said = typeof content === 'string' ? [{ text: content }] : asObjects(content);
    if (type === 'user') yield { type, timestamp, message: { parts: said } };
    if (type !== 'qwen') continue;
    const { input, cached, output, thoughts, total } = asObject(tokens) ?? {};
    const usageMetadata = {
      promptTokenCount: input,
      cachedContentTokenCount: cached,
      candidatesTokenCount: output,
      thoughtsTokenCount: thoughts,
      totalTokenCount: total,
    };
    const calls = asObjects(toolCalls).map(({ id, name, args }) => ({ functionCall: { id, name, args } }));
    const results = asObjects(toolCalls).flatMap(({ result }) => asObjects([result].flat()));
    yield { type: 'assistant', timestamp, model, usageMetadata, message: { parts: [...said, ...calls] } };
    yield { type: 'tool_result', timestamp, message: { parts: results } };
  }
}
