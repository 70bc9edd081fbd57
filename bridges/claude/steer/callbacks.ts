import type { SteeringHost } from '../../../protocol/bridge.js';
import { asObject, asObjects, type JsonObject } from '../../../protocol/json.js';
import { Recent } from '../decode/recent.js';
import { LEVERS } from '../levers.js';
import type { Channel } from './channel.js';
import { HELD_EVENTS, type Holds } from './holds.js';
import type { WorkingLevers } from './working-levers.js';

/** A callback that times out crashes Claude Code, so its limit is far above aac's own. */
const HARNESS_PATIENCE_S = 3600;
const PATIENCE_MS = 600_000;

/** Registers aac's hooks, answers each of their calls exactly once, and notices when they are not called. */
export class Callbacks {
  private readonly calls = new Recent<true>();
  private readonly events = new Set<unknown>();
  private replyWithTools: unknown;

  constructor(
    private readonly host: Pick<SteeringHost, 'warn' | 'mayVeto'>,
    private readonly channel: Channel,
    private readonly holds: Holds,
    private readonly levers: WorkingLevers,
  ) {}

  /** Each `initialize` replaces all callbacks, so ours are added to those of the user's request. */
  addTo(request: JsonObject): JsonObject {
    const theirs = asObject(request.hooks) ?? {};
    const ours = { hookCallbackIds: [`${this.channel.prefix}hook`], timeout: HARNESS_PATIENCE_S };
    const matcher = this.host.mayVeto ? undefined : 'Agent|Task';
    const merged = HELD_EVENTS.map((event) => [
      event,
      [...asObjects(theirs[event]), event === 'PreToolUse' ? { ...ours, matcher } : ours],
    ]);
    return { ...request, hooks: { ...theirs, ...Object.fromEntries(merged) } };
  }

  /** Returns whether this `control_request` is one of ours. */
  take(line: JsonObject): boolean {
    const request = asObject(line.request);
    if (!this.channel.isOurs(request?.callback_id)) return false;
    const hook = asObject(request?.input) ?? {};
    this.calls.set(String(line.request_id), true);
    this.events.add(hook.hook_event_name);
    void this.answerInTime(hook).then((output) => this.channel.answer(line.request_id, output));
    return true;
  }

  /** The same for a line of which only the start is known. Claude Code would wait for its answer for an hour. */
  takeUnread(start: string): boolean {
    const field = (key: string): string | undefined => new RegExp(`"${key}":"([^"]*)"`).exec(start)?.[1];
    const requestId = field('request_id');
    if (field('type') !== 'control_request' || !this.channel.isOurs(field('callback_id'))) return false;
    this.calls.set(String(requestId), true);
    this.events.add(field('hook_event_name'));
    this.host.warn('A hook call was above runtime.max_line_bytes, so Claude Code went on with no decision.');
    this.channel.answer(requestId, {});
    return true;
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
    if (this.events.size === 0) this.levers.giveUp(LEVERS, 'calls no hooks in this mode');
    else this.levers.giveUp(['meter', 'switch', 'effort', 'nudge', 'stop'], 'has no PostToolBatch hook');
  }

  private async answerInTime(hook: JsonObject): Promise<JsonObject> {
    let timer: NodeJS.Timeout | undefined;
    const noOpinion = new Promise<JsonObject>((resolve) => {
      timer = setTimeout(resolve, PATIENCE_MS, {}).unref();
    });
    try {
      return await Promise.race([this.holds.answer(hook), noOpinion]);
    } catch (error) {
      this.host.warn(`Steering Claude Code failed, and it goes on by itself: ${error}`);
      return {};
    } finally {
      clearTimeout(timer);
    }
  }
}
