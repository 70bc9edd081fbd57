import type {
  Command,
  Launch,
  LineVerdict,
  ProcessExit,
  Session,
  SteeringHost,
  Visibility,
} from '../../../protocol/bridge.js';
import type { Lever } from '../../../protocol/capabilities.js';
import { asString, type JsonObject } from '../../../protocol/json.js';
import { parseRung } from '../../../protocol/rungs.js';
import { blamesModel, failureEvent } from '../../kit/failure.js';
import { PER_REQUEST } from '../decoder.js';
import { ExecStream, PER_TURN } from '../exec-stream.js';
import { type Failure, failureEvents, readFailure } from '../failures.js';
import { introduce } from '../introduce.js';
import { type Invocation, rungOptions } from '../invocation.js';
import { pinnedModel } from '../settings.js';
import type { Attachment } from './attach.js';
import type { HookedThread } from './hooked-thread.js';
import { isSwitch, type Switch } from './orders.js';
import { type Channel, Pilot, type Restart } from './pilot.js';
import { StreamShare } from './stream-share.js';
import { ThreadLogs } from './thread-logs.js';

/** `codex exec` reads no input, so hooks do everything, and a switch is a resume in a new process. */
export class ExecSession implements Session, Channel {
  readonly stopSignal = 'SIGINT';
  readonly visibility: Visibility;
  launch: Launch | undefined;
  levers: readonly Lever[];
  private readonly pilot: Pilot;
  private readonly logs: ThreadLogs;
  private readonly share = new StreamShare();
  private readonly known = new Set<string>();
  private stream: ExecStream | undefined;
  private main: string | undefined;
  private first: Switch | undefined;
  private lastHook: unknown;
  private restart: Restart | undefined;
  private failure: Failure | undefined;

  constructor(
    private readonly host: SteeringHost,
    private readonly invocation: Invocation,
    private readonly attachment: Attachment,
  ) {
    this.pilot = new Pilot(host, this);
    this.logs = new ThreadLogs((event) => host.emit(event));
    this.levers = attachment.levers;
    this.share.metered = this.levers.includes('meter');
    const unmetered: Visibility = { ...PER_TURN, usage: invocation.json ? 'turn' : 'none', remedy: 'update Codex' };
    this.visibility = this.share.metered ? { ...PER_REQUEST, quota: this.keepsThread } : unmetered;
  }

  /** Chooses the first rung, which has to go on the command line. */
  async prepare(): Promise<void> {
    const { host, invocation } = this;
    const configured = introduce(host, invocation);
    const decision = await host.decide({ point: 'start' });
    this.first = isSwitch(decision) && pinnedModel(invocation) === undefined ? decision : undefined;
    this.pilot.stopping = decision.action === 'STOP';
    const rung = this.first?.resource;
    this.launch = { command: invocation.rewrite({ add: [...this.attachment.options, ...rungOptions(rung)] }) };
    this.openStream(rung === undefined ? configured : parseRung(rung).model);
    if (this.keepsThread) return;
    this.levers = this.levers.filter((lever) => lever !== 'switch' && lever !== 'effort');
    if (host.ladder.length > 1)
      host.warn('With --ephemeral Codex keeps no thread to resume, so its model cannot change.');
  }

  answer(hook: JsonObject): Promise<JsonObject> {
    this.lastHook = hook.thread_id === this.main ? hook.hook_event_name : this.lastHook;
    const text = asString(hook.last_assistant_message);
    if (text && !this.stream) this.host.emit({ type: 'message', conversation: this.main, text });
    return this.pilot.answer(hook);
  }

  decode(line: JsonObject): LineVerdict {
    // Without --json, stdout is the answer, which may itself be JSON.
    if (!this.stream) return 'known';
    if (line.type === 'turn.completed' && !this.pilot.isLive) this.giveUp();
    if (line.type !== 'turn.failed' || !this.pilot.isLive) return this.stream.decode(line);
    this.failure = readFailure(line.error);
    return 'known';
  }

  stop(): boolean {
    this.pilot.stopping = true;
    return this.pilot.isLive && this.levers.includes('stop');
  }

  async exited({ code }: ProcessExit): Promise<{ next: Launch } | undefined> {
    const { main, pilot } = this;
    if (main === undefined) {
      if (code === 0) this.giveUp();
      return undefined;
    }
    this.logs.watcher(main)?.();
    if (code === 0 && this.lastHook !== 'Stop' && !this.restart && !this.isReview) {
      this.host.emit({
        type: 'gap',
        conversation: main,
        reason: "Codex stopped running aac's hooks before its turn ended",
      });
    }
    const failure = code === 0 || this.restart ? undefined : (this.failure ?? pilot.of(main).thread.failure);
    const restart = pilot.stopping ? undefined : (this.restart ?? (await this.recover(main, failure)));
    this.restart = this.failure = undefined;
    pilot.ended(undefined, restart !== undefined);
    if (restart) {
      const added = [...this.attachment.options, ...rungOptions(restart.rung)];
      this.openStream(parseRung(restart.rung).model);
      return { next: { command: this.invocation.resume(main, restart.prompt, added), stdin: 'none' } };
    }
    if (failure) this.host.emit({ type: 'end', conversation: main, ok: false, error: failure.detail });
    else if (code === 0 && !this.stream) this.host.emit({ type: 'end', conversation: main, ok: true });
    return undefined;
  }

  finish(): void {
    this.stream?.finish();
    if (this.stream || (this.pilot.isLive && this.share.metered)) return;
    this.host.emit({ type: 'gap', reason: 'codex exec reports no usage without --json or hooks' });
  }

  resumeCommand(conversation: string, prompt: string): Command {
    const rung = this.main === undefined ? undefined : this.pilot.of(this.main).orders.rung;
    return this.invocation.resume(conversation, prompt, rungOptions(rung));
  }

  watcher(thread: HookedThread, hook: JsonObject): (() => void) | undefined {
    if (!this.known.has(thread.id)) this.meet(thread, asString(hook.transcript_path));
    return this.logs.watcher(thread.id);
  }

  async switchInTurn(): Promise<boolean> {
    return false;
  }

  canRestart(thread: string): boolean {
    return thread === this.main && this.keepsThread && !this.isReview;
  }

  interrupt(_thread: string, _turn: string, restart?: Restart): void {
    this.restart = restart;
    this.host.interrupt();
  }

  private get keepsThread(): boolean {
    return !this.invocation.has('--ephemeral');
  }

  /** A review runs in a thread of its own, which cannot be resumed. */
  private get isReview(): boolean {
    return this.invocation.words[1] === 'review';
  }

  private meet(thread: HookedThread, log: string | undefined): void {
    this.known.add(thread.id);
    this.host.emit({ type: 'conversation', conversation: thread.id, parent: this.main });
    if (log) this.logs.watch(thread, log, this.main === undefined ? 'end' : 'start');
    if (this.main === undefined && this.first) this.pilot.of(thread.id).orders.switchMade(this.first);
    this.main ??= thread.id;
  }

  private async recover(main: string, failure: Failure | undefined): Promise<Restart | undefined> {
    const events = failure ? failureEvents(failure, main) : [];
    for (const event of events) this.host.emit(event);
    return failure && blamesModel(failureEvent(failure)) ? this.pilot.recover(main) : undefined;
  }

  private openStream(model: string | undefined): void {
    if (!this.invocation.json) return;
    this.stream = new ExecStream((event) => {
      // Stdout is read at its own pace, so its start of a thread must not undo what hooks have said since.
      const isTold = this.pilot.isLive && (event.type === 'conversation' || !this.share.includes(event));
      if (!isTold) this.host.emit(event);
    }, model);
  }

  private giveUp(): void {
    this.levers = [];
    this.host.warn(
      "Codex did not run aac's hooks, so this run was only observed. Check `features.hooks` in its settings.",
    );
  }
}
