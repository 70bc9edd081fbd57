import type { Command, Launch, LineVerdict, Session, SteeringHost } from '../../../protocol/bridge.js';
import type { Lever } from '../../../protocol/capabilities.js';
import type { AgentEvent } from '../../../protocol/events.js';
import { asObject, asString, type JsonObject } from '../../../protocol/json.js';
import { parseRung } from '../../../protocol/rungs.js';
import { blamesModel, failureEvent } from '../../kit/failure.js';
import { AppStream } from '../app-stream.js';
import { PER_REQUEST } from '../decoder.js';
import { readFailure } from '../failures.js';
import { introduce } from '../introduce.js';
import type { Invocation } from '../invocation.js';
import { AppLink } from './app-link.js';
import { isOurNotice, SWITCHING_OPTIONS, withExperimentalApi } from './app-traffic.js';
import { AppTurns } from './app-turns.js';
import type { Attachment } from './attach.js';
import { onRung } from './client-turn.js';
import { isSwitch } from './orders.js';
import { type Channel, Pilot, type Restart } from './pilot.js';
import { StreamShare } from './stream-share.js';

const SEAM_NOTICES = new Set(['turn/completed', 'error', 'thread/status/changed', 'thread/readState/changed']);

/** `codex app-server` between aac and a client. Hooks hold it at the right moments, and JSON-RPC moves it. */
export class AppSession implements Session, Channel {
  readonly interactive = true;
  readonly visibility = PER_REQUEST;
  readonly launch: Launch;
  levers: readonly Lever[];
  private readonly pilot: Pilot;
  private readonly stream: AppStream;
  private readonly link: AppLink;
  private readonly turns: AppTurns;
  private readonly share = new StreamShare();
  private readonly switchesInTurn: boolean;

  constructor(
    private readonly host: SteeringHost,
    private readonly invocation: Invocation,
    attachment: Attachment,
  ) {
    this.levers = attachment.levers;
    this.share.metered = this.levers.includes('meter');
    this.switchesInTurn = host.ladder.length > 1 && this.levers.includes('switch');
    const options = [...attachment.options, ...(this.switchesInTurn ? SWITCHING_OPTIONS : [])];
    this.launch = { command: invocation.rewrite({ add: options }), stdin: 'relay', stdout: 'filter' };
    this.pilot = new Pilot(host, this);
    this.stream = new AppStream((event) => this.fromStream(event));
    this.link = new AppLink(
      host,
      (line) => this.forServer(line),
      (line) => this.stream.input(line),
    );
    this.turns = new AppTurns(host, this.link, this.pilot);
  }

  async prepare(): Promise<void> {
    introduce(this.host, this.invocation);
  }

  answer(hook: JsonObject): Promise<JsonObject> {
    return this.pilot.answer(hook);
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
    if (turn && thread !== undefined && this.mayRecover(thread, method, params)) this.turns.openSeam(turn);
    const isWithheld = turn?.inSeam && (SEAM_NOTICES.has(method) || method === 'turn/started');
    if (isWithheld) turn.withheld.push(line);
    else if (turn?.isRenamed) this.host.print(turn.forClient(line));

    const verdict = this.stream.decode(line);
    const started = method === 'turn/started' ? asString(asObject(params.turn)?.id) : undefined;
    if (thread !== undefined && started !== undefined) this.turns.begin(thread, started);
    return this.link.receive(line) || isWithheld || turn?.isRenamed ? 'hidden' : verdict;
  }

  stop(): boolean {
    this.pilot.stopping = true;
    this.turns.leaveIfStopped();
    return this.levers.includes('stop');
  }

  finish(): void {
    this.pilot.ended(undefined, false);
    this.stream.finish();
  }

  resumeCommand(conversation: string, prompt: string): Command {
    return this.invocation.resume(conversation, prompt);
  }

  /** The stream brings verdicts by itself. */
  watcher(): () => void {
    return () => {};
  }

  async switchInTurn(threadId: string, turnId: string, rung: string): Promise<boolean> {
    if (!this.switchesInTurn) return false;
    const response = await new Promise<JsonObject>((resolve) => {
      this.link.request('turn/settings/update', { threadId, turnId, ...parseRung(rung) }, resolve);
    });
    return asObject(response.result)?.status === 'applied';
  }

  canRestart(thread: string): boolean {
    return this.turns.started.has(thread) && this.levers.includes('switch');
  }

  interrupt(thread: string, turn: string, restart?: Restart): void {
    this.turns.interrupt(thread, turn, restart);
  }

  private mayRecover(thread: string, method: string, params: JsonObject): boolean {
    if (method !== 'error' || params.willRetry !== false || !this.canRestart(thread)) return false;
    return blamesModel(failureEvent(readFailure(params.error)));
  }

  private fromStream(event: AgentEvent): void {
    const { conversation } = event;
    if (event.type === 'end' && conversation !== undefined) {
      if (event.ok && !this.pilot.isLive) this.giveUp();
      void this.turns.complete(conversation, event);
    } else if (!this.pilot.isLive || this.share.includes(event)) {
      this.host.emit(event);
    } else if (event.type === 'tool_result' && conversation !== undefined) {
      const { ok, exit_code, denied, output } = event;
      this.pilot.of(conversation).thread.noteVerdict(String(event.id), { ok, exit_code, denied, output });
    }
  }

  private giveUp(): void {
    this.levers = [];
    this.host.warn("Codex does not run aac's hooks, so aac only observes it.");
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
  private async startTurn(conversation: string, line: JsonObject, params: JsonObject): Promise<void> {
    const { orders } = this.pilot.of(conversation);
    const decision = await this.host.decide({ conversation, point: 'start' });
    this.pilot.stopping ||= decision.action === 'STOP';
    if (isSwitch(decision) && orders.rung === undefined) orders.switchMade(decision);
    if (this.pilot.stopping) {
      const error = { code: -32600, message: `aac has stopped this run: ${decision.reason}` };
      this.host.print(`${JSON.stringify({ id: line.id, error })}\n`);
    } else {
      this.link.send(orders.rung === undefined ? line : { ...line, params: onRung(params, orders.rung) });
    }
    this.link.release();
  }
}
