import type { LineVerdict } from '../../../protocol/bridge.js';
import { asObject, asString, type JsonObject } from '../../../protocol/json.js';
import { billingOf } from '../decode/plan.js';
import { textOf } from '../decode/tools.js';
import type { Callbacks } from './callbacks.js';
import type { Reply } from './channel.js';
import type { Parts } from './parts.js';

const NOBODY_ANSWERS = 'Stream closed';

/**
 * Claude Code's stdin. The first prompt waits until the hooks are in place and the first decision is made, and the end
 * of the user's input waits until the work is done, because a hook that cannot be answered denies its tool.
 */
export class Input {
  /** A turn runs or is about to. */
  busy = false;
  private ended = false;
  private closing = false;
  private begun = false;
  private initialized: Promise<void> | undefined;
  private waitingLines: JsonObject[] | undefined;
  private usersHooks: unknown;
  private readonly askedOfUser = new Set<unknown>();

  constructor(
    private readonly parts: Parts,
    private readonly callbacks: Callbacks,
  ) {}

  take(line: JsonObject): LineVerdict {
    const request = asObject(line.request);
    if (line.type === 'control_response') {
      this.askedOfUser.delete(asObject(line.response)?.request_id);
      return 'known';
    }
    if (request?.subtype === 'initialize') return this.initializeForUser(line, request);
    if (request?.subtype === 'set_model') {
      this.parts.host.emit({ type: 'hello', pinned_model: asString(request.model) ?? 'default' });
    }
    if (line.type === 'user') this.notePrompt(line);
    this.waitingLines?.push(line);
    return this.waitingLines ? 'hidden' : 'known';
  }

  /** Claude Code asks the user's host. Once that is gone, aac declines as a closed stdin would. */
  ask(requestId: unknown): void {
    if (this.ended) this.parts.channel.decline(requestId, NOBODY_ANSWERS);
    else this.askedOfUser.add(requestId);
  }

  cancel(requestId: unknown): void {
    this.askedOfUser.delete(requestId);
  }

  end(): void {
    this.ended = true;
    for (const requestId of this.askedOfUser) this.ask(requestId);
    this.askedOfUser.clear();
    this.closeIfDone();
  }

  idle(): void {
    this.busy = false;
    this.closeIfDone();
  }

  private notePrompt(line: JsonObject): void {
    if (line.shouldQuery === false) return;
    this.busy = true;
    this.parts.decoder.goal(textOf(asObject(line.message)?.content));
    if (this.begun) return;
    this.begun = true;
    this.waitingLines = [];
    void this.begin();
  }

  private async begin(): Promise<void> {
    const { host, pilot, usage } = this.parts;
    await pilot.attempt(async () => {
      await (this.initialized ?? this.initialize({ subtype: 'initialize' }));
      await usage.start();
      await pilot.helm().ask('start');
    });
    const lines = this.waitingLines ?? [];
    this.waitingLines = undefined;
    if (pilot.helm().takeStop()) this.idle();
    else for (const line of lines) host.send(line);
  }

  private initializeForUser(line: JsonObject, request: JsonObject): LineVerdict {
    this.usersHooks = request.hooks;
    this.parts.traffic.userIsHost = true;
    void this.initialize(request, line.request_id);
    return 'hidden';
  }

  private initialize(request: JsonObject, id?: unknown): Promise<void> {
    const replied = this.parts.channel.request(this.callbacks.addTo(request), undefined, id);
    this.initialized = replied.then((reply) => this.greet(reply));
    return this.initialized;
  }

  private greet(reply: Reply): void {
    const { host, pilot, rungs } = this.parts;
    if (!reply.ok) {
      pilot.giveUp(`did not take aac's hooks (${reply.error})`);
      return;
    }
    const billing = billingOf(asObject(reply.body.account) ?? {});
    host.emit({ type: 'hello', aliases: rungs.learn(reply.body), ...(billing && { billing }) });
    if (host.env.CLAUDE_CODE_EFFORT_LEVEL && host.ladder.some((rung) => rung.includes('@'))) {
      pilot.giveUp('takes its effort from CLAUDE_CODE_EFFORT_LEVEL', ['effort']);
    }
  }

  private closeIfDone(): void {
    if (this.busy || this.waitingLines || this.closing || !(this.ended || this.parts.pilot.isStopping)) return;
    this.closing = true;
    void this.detach().then(() => this.parts.host.endInput());
  }

  /** A background command that ends later starts one more turn, whose tools must not wait for aac. */
  private async detach(): Promise<void> {
    const { channel, traffic } = this.parts;
    if (!this.initialized) return;
    traffic.expectsTaskList = true;
    await channel.request({ subtype: 'initialize', hooks: this.usersHooks ?? {} }, 5000);
  }
}
