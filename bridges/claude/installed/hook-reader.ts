import { type HookHost, type HookReader, STDERR_KEY } from '../../../protocol/hooks.js';
import { asAmount, asObject, asObjects, asString, type JsonObject } from '../../../protocol/json.js';
import { answerPrompt, answerStop, locateHook, withContext, withWarnings } from '../../kit/command-hooks.js';
import { lookUntil } from '../../kit/growing-file.js';
import { textOf, toolCall, toolResult } from '../decode/tools.js';
import { meet, readUsage, type TranscriptMemory } from './transcripts.js';

/** Claude Code writes its transcript in batches, and no hook follows a turn's last reply until the next prompt. */
const LAST_REPLY_PATIENCE_MS = 200;
/** A batch has no error flags. */
const FAILURE = /^(Exit code \d|<tool_use_error>|Claude requested permissions|The user doesn't want to proceed)/;

interface Memory extends TranscriptMemory {
  /** Why the latest hook halted the turn, if it did. */
  halt?: string;
}

/** Tool calls come from the hooks, because the transcript lags behind them. Usage comes from the transcript. */
export const hookReader: HookReader<Memory> = {
  visibility: { usage: 'request', steps: true, runningTools: false },
  locate: (payload) => locateHook(payload, 'UserPromptSubmit'),
  sessionUsd: (payload) => asAmount(asObject(payload.cost)?.total_cost_usd),
  createMemory: () => ({ subagents: new Set() }),
  async answer(payload, host) {
    const output = await answerEvent(payload, host);
    if (host.place.moment === 'exit')
      return host.memory.halt && isHeadless(host) ? { [STDERR_KEY]: host.memory.halt } : {};
    host.memory.halt = asString(output.stopReason);
    return withWarnings(output, host);
  },
};

/** `claude -p` does not print why a hook halted it. */
function isHeadless({ env = {} }: HookHost): boolean {
  return env.CLAUDE_CODE_SESSION_ATTENDED === '0' || env.CLAUDE_CODE_ENTRYPOINT?.startsWith('sdk') === true;
}

async function answerEvent(payload: JsonObject, host: HookHost<Memory>): Promise<JsonObject> {
  const hasReplied = readUsage(payload, host);
  switch (payload.hook_event_name) {
    case 'UserPromptSubmit':
      return answerPrompt(payload, host);
    case 'PostToolBatch':
      return afterTools(payload, host);
    case 'Stop':
      if (!hasReplied) await lookUntil(() => readUsage(payload, host), LAST_REPLY_PATIENCE_MS);
      host.emit({ type: 'step' });
      return answerStop(payload, host);
    case 'StopFailure':
      host.emit({ type: 'end', ok: false, error: asString(payload.last_assistant_message ?? payload.error) });
      return {};
    default:
      return {};
  }
}

async function afterTools(payload: JsonObject, host: HookHost<Memory>): Promise<JsonObject> {
  const place = { conversation: asString(payload.agent_id), ts: undefined };
  meet(place.conversation, host);
  // The transcript may not have this step's request yet.
  host.emit({ type: 'step', ...place });
  for (const call of asObjects(payload.tool_calls)) {
    const { tool_use_id: id, tool_response: content } = call;
    host.emit(toolCall({ id, name: call.tool_name, input: call.tool_input }, place));
    host.emit(toolResult({ tool_use_id: id, content, is_error: FAILURE.test(textOf(content)) }, {}, place));
  }
  const { stop, message } = await host.advise({ point: 'step', conversation: place.conversation });
  return stop ? { continue: false, stopReason: stop } : withContext('PostToolBatch', message);
}
