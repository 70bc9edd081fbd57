import { basename, dirname, join } from 'node:path';
import type { HookHost, HookReader } from '../../../protocol/hooks.js';
import { asObject, asString, type JsonObject } from '../../../protocol/json.js';
import { answerPrompt, locateHook, withWarnings } from '../../kit/command-hooks.js';
import { logsIn } from '../../kit/log-files.js';
import { changedRequest } from '../steer/changed-request.js';
import { createTranscriptMemory, type TranscriptMemory, TranscriptReader } from '../steer/transcript.js';

/** By the ID of a conversation. */
type Memory = Map<string, TranscriptMemory>;

/** Usage and tool calls come from the transcript, which is complete before each request. */
export const hookReader: HookReader<Memory> = {
  visibility: { usage: 'request', steps: true, runningTools: false },
  locate: (payload) => locateHook(payload, 'BeforeAgent'),
  createMemory: () => new Map(),
  answer: async (payload, host) => withWarnings(await answerEvent(payload, host), host),
};

async function answerEvent(payload: JsonObject, host: HookHost<Memory>): Promise<JsonObject> {
  const requester = catchUp(asString(payload.transcript_path), host);
  if (payload.hook_event_name === 'BeforeAgent') return answerPrompt(payload, host);
  if (payload.hook_event_name === 'AfterAgent') host.emit({ type: 'end', ok: true });
  if (payload.hook_event_name !== 'BeforeModel') return {};
  const { stop, message } = await host.advise({ point: 'step', conversation: requester });
  // Gemini CLI does not always show the reason for a stop.
  if (stop) return { continue: false, stopReason: stop, systemMessage: stop };
  return message ? changedRequest(asObject(payload.llm_request) ?? {}, message, false) : {};
}

/** A hook does not say which agent it is for. Gives the one that has just had a tool's result, if any has. */
function catchUp(transcript: string | undefined, host: HookHost<Memory>): string | undefined {
  if (!transcript?.endsWith('.jsonl')) return undefined;
  const { session } = host.place;
  let requester: string | undefined;
  // A sub-agent's work comes before the result of the call that started it.
  for (const path of [...logsIn(join(dirname(transcript), basename(session)), host.since), transcript]) {
    const conversation = path === transcript ? session : basename(path, '.jsonl');
    const isNewSubagent = conversation !== session && !host.memory.has(conversation);
    if (isNewSubagent) host.emit({ type: 'conversation', conversation, parent: session });
    const memory = host.memory.get(conversation) ?? createTranscriptMemory();
    host.memory.set(conversation, memory);

    const reader = new TranscriptReader(host.since, memory);
    for (const event of host.readLog(path).lines.flatMap((record) => [...reader.read(record)])) {
      host.emit({ ...event, conversation, ...(event.type === 'usage' && { account: session }) });
      if (event.type === 'tool_result') requester = conversation;
    }
  }
  return requester;
}
