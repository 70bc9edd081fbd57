import { asObject, asObjects, type JsonObject } from '../../../protocol/json.js';
import { Recent } from '../../kit/recent.js';
import { DELEGATING_TOOLS } from '../decode/tools.js';
import { answerHook, HELD_EVENTS } from './holds.js';
import type { Parts } from './parts.js';

/** A callback that times out crashes Claude Code, so its limit is far above aac's own. */
const HARNESS_PATIENCE_S = 3600;

/** Registers aac's hooks, answers each of their calls exactly once, and notices when they are not called. */
export class Callbacks {
  private readonly calls = new Recent<true>();
  private readonly events = new Set<unknown>();
  private replyWithTools: unknown;

  constructor(private readonly parts: Parts) {}

  /** Each `initialize` replaces all callbacks, so ours are added to those of the user's request. */
  addTo(request: JsonObject): JsonObject {
    const theirs = asObject(request.hooks) ?? {};
    const ours = { hookCallbackIds: [this.parts.channel.own.newId()], timeout: HARNESS_PATIENCE_S };
    const matcher = this.parts.host.mayVeto ? undefined : DELEGATING_TOOLS.join('|');
    const merged = HELD_EVENTS.map((event) => [
      event,
      [...asObjects(theirs[event]), event === 'PreToolUse' ? { ...ours, matcher } : ours],
    ]);
    return { ...request, hooks: { ...theirs, ...Object.fromEntries(merged) } };
  }

  /** Returns whether this `control_request` is one of ours. */
  take(line: JsonObject): boolean {
    const { callback_id, input } = asObject(line.request) ?? {};
    const hook = asObject(input) ?? {};
    if (!this.parts.channel.own.isOurs(callback_id)) return false;
    return this.receive(line.request_id, hook.hook_event_name, () => answerHook(hook, this.parts));
  }

  /** The same for a line of which only the start is known. Claude Code would wait for its answer for an hour. */
  takeUnread(start: string): boolean {
    const field = (key: string): string | undefined => new RegExp(`"${key}":"([^"]*)"`).exec(start)?.[1];
    if (field('type') !== 'control_request' || !this.parts.channel.own.isOurs(field('callback_id'))) return false;
    this.parts.host.warn('A hook call was above runtime.max_line_bytes, so Claude Code went on with no decision.');
    return this.receive(field('request_id'), field('hook_event_name'), async () => ({}));
  }

  wasOurs(requestId: unknown): boolean {
    return this.calls.has(String(requestId));
  }

  /** Claude Code accepts hooks that it will never call, as under `--bare`; a request that was not held shows it. */
  check(reply: JsonObject): void {
    if (this.events.has('PostToolBatch') || reply.model === '<synthetic>') return;
    if (this.replyWithTools !== undefined && this.replyWithTools !== reply.id) this.giveUp();
    if (asObjects(reply.content).some(({ type }) => type === 'tool_use')) this.replyWithTools ??= reply.id;
  }

  giveUp(): void {
    const { pilot } = this.parts;
    if (this.events.size === 0) pilot.giveUp('calls no hooks in this mode');
    else pilot.giveUp('has no PostToolBatch hook', ['meter', 'switch', 'effort', 'nudge', 'stop', 'compact']);
  }

  private receive(requestId: unknown, event: unknown, output: () => Promise<JsonObject>): true {
    this.calls.set(String(requestId), true);
    this.events.add(event);
    void this.parts.pilot.attempt(output).then((answer) => this.parts.channel.answer(requestId, answer ?? {}));
    return true;
  }
}
