import { asObjects, type JsonObject } from '../../../protocol/json.js';

/** A `BeforeModel` answer replaces those of the user's own hooks, so it repeats all that they may have changed. */
export function changedRequest(request: JsonObject, note: string, isFirst: boolean): JsonObject {
  const llm_request = { ...request, messages: [...asObjects(request.messages), ...noteMessages(note, isFirst)] };
  return { hookSpecificOutput: { hookEventName: 'BeforeModel', llm_request } };
}

/** The API wants the model to speak between a tool's result and more text from the user. */
function noteMessages(content: string, isFirst: boolean): JsonObject[] {
  if (content === '') return [];
  const note = { role: 'user', content };
  return isFirst ? [note] : [{ role: 'model', content: 'I have the results.' }, note];
}
