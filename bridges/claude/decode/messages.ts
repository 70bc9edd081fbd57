import { asObject, asObjects, asString, type JsonObject } from '../../../protocol/json.js';
import { Recent } from '../../kit/recent.js';
import type { Conversations } from './conversations.js';
import type { Emit, Place } from './place.js';
import type { Requests } from './requests.js';
import { textOf, toolCall, toolResult } from './tools.js';

/** Text that Claude Code itself writes in the user's role. */
const NOT_A_PROMPT = /^(<(local-command|command-|task-notification|system-reminder|bash-)|\[Request interrupted)/;

/** Turns the content of `assistant` and `user` lines into events. */
export class Messages {
  /** Sub-agents that a transcript mentions; their own lines are in other files. */
  readonly mentionedAgents = new Recent<true>();
  private lastGoal: string | undefined;
  private hasSpoken = false;

  constructor(
    private readonly emit: Emit,
    private readonly conversations: Conversations,
    private readonly requests: Requests,
  ) {}

  assistant(message: JsonObject, place: Place): void {
    this.lastGoal = undefined;
    if (typeof message.content === 'string') this.say(message.content, place);
    for (const block of asObjects(message.content)) {
      if (block.type === 'text') this.say(asString(block.text), place);
      if (block.type !== 'tool_use') continue;
      const call = toolCall(block, place);
      if (call.kind === 'delegate' && typeof call.id === 'string') this.conversations.delegate(call.id, place);
      this.emit(call);
    }
  }

  user(message: JsonObject, line: JsonObject, place: Place): void {
    this.requests.answered(place);
    const results = asObjects(message.content).filter(({ type }) => type === 'tool_result');
    for (const block of results) {
      this.noteSubagent(line, asString(block.tool_use_id), place);
      this.emit(toolResult(block, line, place));
    }
    if (results.length > 0 || line.isMeta || line.isSynthetic || line.isCompactSummary) return;
    const text = textOf(message.content);
    if (this.conversations.isMain(place) && !NOT_A_PROMPT.test(text)) this.goal(text, place);
  }

  /** A prompt can be seen twice before it is answered: on its way in, and as an echo. */
  goal(text: string, place?: Place): void {
    if (!text || text === this.lastGoal) return;
    this.lastGoal = text;
    this.emit({ type: 'goal', ...place, text });
  }

  /** A result only repeats a message, except in the JSON format and when the answer is structured. */
  answer(result: JsonObject, place: Place): void {
    if (!this.hasSpoken || result.structured_output !== undefined) this.say(asString(result.result), place);
  }

  private say(text: string | undefined, place: Place): void {
    if (!text || !this.conversations.isMain(place)) return;
    this.hasSpoken = true;
    this.emit({ type: 'message', conversation: place.conversation, ts: place.ts, text });
  }

  private noteSubagent(line: JsonObject, call: string | undefined, { ts }: Place): void {
    const mentioned = asString(asObject(line.toolUseResult)?.agentId);
    if (mentioned) this.mentionedAgents.set(mentioned, true);
    const result = asObject(line.tool_use_result);
    const agent = asString(result?.agentId);
    if (result && agent && this.conversations.has(agent)) {
      this.requests.lastOfSubagent(result, call, { conversation: agent, ts });
    }
  }
}
