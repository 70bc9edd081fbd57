import type { Launch, LineVerdict, Session } from '../../../protocol/bridge.js';
import type { AgentEvent } from '../../../protocol/events.js';
import { asObject, asString, type JsonObject } from '../../../protocol/json.js';
import { parseRung } from '../../../protocol/rungs.js';
import { blamesModel, failureEvent } from '../../kit/failure.js';
import { AppStream } from '../app-stream.js';
import { PER_REQUEST } from '../decoder.js';
import { readFailure } from '../failures.js';
import { introduce } from '../introduce.js';
import { AppLink } from './app-link.js';
import { isOurNotice, SWITCHING_OPTIONS, withExperimentalApi } from './app-traffic.js';
import { AppTurns } from './app-turns.js';
import { onRung } from './client-turn.js';
import { HookedSession } from './hooked-session.js';

const SEAM_NOTICES = ['turn/started', 'turn/completed', 'error', 'thread/status/changed', 'thread/readState/changed'];

/** `codex app-server` between aac and a client. Hooks hold it at the right moments, and JSON-RPC moves it. */
export class AppSession extends HookedSession implements Session {
  readonly interactive = true;
  readonly visibility = PER_REQUEST;
  private readonly switchesInTurn = this.host.ladder.length > 1 && this.pilot.has('switch');
  private readonly added = [...this.attachment.options, ...(this.switchesInTurn ? SWITCHING_OPTIONS : [])];
  readonly launch: Launch = { command: this.invocation.rewrite({ add: this.added }), stdin: 'relay', stdout: 'filter' };
  private readonly stream = new AppStream((event) => this.fromStream(event));
  private readonly link = new AppLink(this.host, this.stream, (line) => this.forServer(line));
  private readonly turns: AppTurns = new AppTurns(this.host, this.link, this);

  async prepare(): Promise<void> {
    introduce(this.host, this.invocation);
    if (this.pilot.has('switch')) this.pilot.levers = [...this.pilot.levers, 'compact'];
  }

  input(line: JsonObject): LineVerdict {
    return this.link.fromClient(line);
  }

  inputEnded(): boolean {
    return this.link.endInput();
  }

  decode(line: JsonObject): LineVerdict {
    if (isOurNotice(line)) return 'hidden';
    const method = asString(line.method) ?? '';
    const params = asObject(line.params) ?? {};
    const thread = asString(params.threadId);
    const turn = this.turns.get(thread);
    if (turn?.isOurPrompt(asObject(params.item))) return 'hidden';
    const isFatal = method === 'error' && params.willRetry === false && this.canRestart(thread);
    if (turn && isFatal && blamesModel(failureEvent(readFailure(params.error)))) this.turns.openSeam(turn);
    const isWithheld = turn?.inSeam && SEAM_NOTICES.includes(method);
    if (isWithheld) turn.withheld.push(line);
    else if (turn?.isRenamed) this.host.print(turn.forClient(line));

    const verdict = this.stream.decode(line);
    const started = method === 'turn/started' ? asString(asObject(params.turn)?.id) : undefined;
    if (thread !== undefined && started !== undefined) this.turns.begin(thread, started);
    const isOurs = line.method === undefined && this.link.own.answer(line.id, line);
    return isOurs || isWithheld || turn?.isRenamed ? 'hidden' : verdict;
  }

  stop(): boolean {
    const endsIt = this.pilot.stop();
    this.turns.leaveIfStopped();
    return endsIt;
  }

  finish(): void {
    this.ended(undefined, false);
    this.stream.finish();
  }

  /** The stream brings verdicts by itself. */
  protected watcher(): () => void {
    return () => {};
  }

  protected override async switchInTurn(threadId: string, turnId: string, rung: string): Promise<boolean> {
    const params = { threadId, turnId, ...parseRung(rung) };
    return this.switchesInTurn && (await this.link.request('turn/settings/update', params))?.status === 'applied';
  }

  protected canRestart(thread = ''): boolean {
    return this.turns.started.has(thread) && this.pilot.has('switch');
  }

  protected interrupt(thread: string, turn: string, prompt?: string): void {
    this.turns.interrupt(thread, turn, prompt);
  }

  private fromStream(event: AgentEvent): void {
    const { conversation } = event;
    if (event.type === 'end' && conversation !== undefined) {
      if (event.ok && !this.isLive) this.pilot.giveUp("does not run aac's hooks");
      void this.turns.complete(conversation, event);
    } else if (this.isStreamsToTell(event)) {
      this.host.emit(event);
    } else if (event.type === 'tool_result' && conversation !== undefined) {
      const { ok, exit_code, denied, output } = event;
      this.thread(conversation).noteVerdict(String(event.id), { ok, exit_code, denied, output });
    }
  }

  private forServer(line: JsonObject): JsonObject | undefined {
    if (line.method === 'initialize') return this.switchesInTurn ? withExperimentalApi(line) : line;
    const params = asObject(line.params) ?? {};
    const thread = asString(params.threadId);
    const turn = this.turns.get(thread);
    if (turn || thread === undefined || line.method !== 'turn/start') return turn?.forServer(line) ?? line;
    this.turns.started.set(thread, params);
    this.link.hold();
    void this.startTurn(thread, line, params);
    return undefined;
  }

  /** A switch in mid-turn ends with its turn, so every turn names the thread's rung again. */
  private async startTurn(thread: string, line: JsonObject, params: JsonObject): Promise<void> {
    const helm = this.helm(thread);
    await helm.ask('start');
    if (helm.rung) helm.find('switch')?.settle('advisory', 'The thread stays on its rung');
    const [stop, rung] = [helm.takeStop(), helm.takeRung()];
    const error = { code: -32600, message: `aac has stopped this run: ${stop}` };
    if (stop) this.host.print(`${JSON.stringify({ id: line.id, error })}\n`);
    else this.link.send(rung === undefined ? line : { ...line, params: onRung(params, rung) });
    this.link.release();
  }
}
