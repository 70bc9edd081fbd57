import type { Command, Launch, LineVerdict, ProcessExit, Session, Visibility } from '../../../protocol/bridge.js';
import type { AgentEvent } from '../../../protocol/events.js';
import { asString, type JsonObject } from '../../../protocol/json.js';
import { parseRung } from '../../../protocol/rungs.js';
import { blamesModel, failureEvent } from '../../kit/failure.js';
import { PER_REQUEST } from '../decoder.js';
import { ExecStream, PER_TURN } from '../exec-stream.js';
import { type Failure, failureEvents, readFailure } from '../failures.js';
import { introduce } from '../introduce.js';
import { rungOptions } from '../invocation.js';
import { HookedSession } from './hooked-session.js';
import type { HookedThread } from './hooked-thread.js';
import { followLog } from './thread-log.js';

const NO_HOOKS = "did not run aac's hooks (check `features.hooks` in its settings)";

/** `codex exec` reads no input, so hooks do everything, and a switch is a resume in a new process. */
export class ExecSession extends HookedSession implements Session {
  readonly stopSignal = 'SIGINT';
  private readonly keepsThread = !this.invocation.has('--ephemeral');
  /** A review runs in a thread of its own, which cannot be resumed. */
  private readonly isReview = this.invocation.words[1] === 'review';
  readonly visibility: Visibility = this.pilot.has('meter')
    ? { ...PER_REQUEST, quota: this.keepsThread }
    : { ...PER_TURN, usage: this.invocation.json ? 'turn' : 'none', remedy: 'update Codex' };
  launch: Launch | undefined;
  private readonly watchers = new Map<string, (() => void) | undefined>();
  private stream: ExecStream | undefined;
  private lastHook: unknown;
  /** The prompt of the next process. */
  private sequel: string | undefined;
  private failure: Failure | undefined;

  /** Chooses the first rung, which has to go on the command line. */
  async prepare(): Promise<void> {
    const configured = introduce(this.host, this.invocation);
    await this.helm().ask('start');
    this.launch = { command: this.invocation.rewrite({ add: this.openProcess(configured) }) };
    if (this.keepsThread) return;
    if (this.host.ladder.length > 1)
      this.pilot.giveUp('keeps no thread to resume with --ephemeral', ['switch', 'effort']);
    this.pilot.levers = this.levers.filter((lever) => lever !== 'switch' && lever !== 'effort');
  }

  override answer(hook: JsonObject): Promise<JsonObject> {
    this.pilot.main ??= asString(hook.thread_id);
    if (hook.thread_id === this.pilot.main) this.lastHook = hook.hook_event_name;
    const text = asString(hook.last_assistant_message);
    if (text && !this.stream) this.helm().emit({ type: 'message', text });
    return super.answer(hook);
  }

  decode(line: JsonObject): LineVerdict {
    // Without --json, stdout is the answer, which may itself be JSON.
    if (!this.stream) return 'known';
    if (line.type === 'turn.completed' && !this.isLive) this.pilot.giveUp(NO_HOOKS);
    if (line.type !== 'turn.failed' || !this.isLive) return this.stream.decode(line);
    this.failure = readFailure(line.error);
    return 'known';
  }

  stop(): boolean {
    return this.pilot.stop() && this.isLive;
  }

  async exited({ code }: ProcessExit): Promise<{ next: Launch } | undefined> {
    const { main } = this.pilot;
    const helm = this.helm();
    if (main === undefined) return code === 0 ? void this.pilot.giveUp(NO_HOOKS) : undefined;
    this.watchers.get(main)?.();
    if (code === 0 && this.lastHook !== 'Stop' && !this.sequel && !this.isReview) {
      helm.emit({ type: 'gap', reason: "Codex stopped running aac's hooks before its turn ended" });
    }
    const failure = code === 0 || this.sequel ? undefined : (this.failure ?? this.thread(main).failure);
    const prompt = this.pilot.isStopping ? undefined : (this.sequel ?? (await this.recover(main, failure)));
    this.sequel = this.failure = undefined;
    this.ended(undefined, prompt !== undefined);
    if (prompt) return { next: { command: this.invocation.resume(main, prompt, this.openProcess()), stdin: 'none' } };
    if (failure) helm.emit({ type: 'end', ok: false, error: failure.detail });
    else if (code === 0 && !this.stream) helm.emit({ type: 'end', ok: true });
    return undefined;
  }

  finish(): void {
    this.stream?.finish();
    if (this.stream || (this.isLive && this.pilot.has('meter'))) return;
    this.host.emit({ type: 'gap', reason: 'codex exec reports no usage without --json or hooks' });
  }

  override resumeCommand(conversation: string, prompt: string): Command {
    return this.invocation.resume(conversation, prompt, rungOptions(this.helm().rung));
  }

  protected watcher(thread: HookedThread, hook: JsonObject): (() => void) | undefined {
    if (!this.watchers.has(thread.id)) {
      const parent = thread.id === this.pilot.main ? undefined : this.pilot.main;
      const log = asString(hook.transcript_path);
      this.host.emit({ type: 'conversation', conversation: thread.id, parent });
      this.watchers.set(thread.id, log ? followLog(log, thread, this.host, parent ? 'start' : 'end') : undefined);
    }
    return this.watchers.get(thread.id);
  }

  /** Before the first process there is no thread yet, and any rung can go on its command line. */
  protected canRestart(thread: string | undefined): boolean {
    return thread === undefined || (thread === this.pilot.main && this.keepsThread && !this.isReview);
  }

  protected interrupt(_thread: string, _turn: string, prompt?: string): void {
    this.sequel = prompt;
    this.host.interrupt();
  }

  private async recover(main: string, failure: Failure | undefined): Promise<string | undefined> {
    for (const event of failure ? failureEvents(failure, main) : []) this.host.emit(event);
    return failure && blamesModel(failureEvent(failure)) && this.canRestart(main)
      ? this.helm().goOn('step')
      : undefined;
  }

  /** Gets ready for the output of a new process, and gives the options that aac adds to it. */
  private openProcess(configured?: string): Command {
    const rung = this.helm().takeRung();
    const emit = (event: AgentEvent): void => {
      // Stdout is read at its own pace, so its start of a thread must not undo what hooks have said since.
      if (event.type === 'conversation' ? !this.isLive : this.isStreamsToTell(event)) this.host.emit(event);
    };
    if (this.invocation.json) this.stream = new ExecStream(emit, rung ? parseRung(rung).model : configured);
    return [...this.attachment.options, ...rungOptions(rung)];
  }
}
