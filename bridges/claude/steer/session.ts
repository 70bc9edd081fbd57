import type { Command, Launch, LineVerdict, Session, SteeringHost, Visibility } from '../../../protocol/bridge.js';
import type { Lever } from '../../../protocol/capabilities.js';
import type { AgentEvent } from '../../../protocol/events.js';
import { asObject, type JsonObject } from '../../../protocol/json.js';
import { blamesModel } from '../../kit/failure.js';
import { Pilot } from '../../kit/pilot.js';
import type { Invocation } from '../command-line.js';
import { Decoder } from '../decode/decoder.js';
import { LEVERS } from '../levers.js';
import { STREAM_VISIBILITY } from '../observe.js';
import { Callbacks } from './callbacks.js';
import { Channel } from './channel.js';
import { Compaction } from './compaction.js';
import { helmOf } from './holds.js';
import { Input } from './input.js';
import { LiveUsage } from './live-usage.js';
import { type Output, outputFor, show } from './output.js';
import type { Parts } from './parts.js';
import { Rungs } from './rungs.js';
import { Subagents } from './subagents.js';
import { promptLine, Traffic } from './traffic.js';

export const TITLE = 'Claude Code';
const NOT_A_RESULT = /^\{"type":"(?!result")/;

export interface LaunchPlan {
  invocation: Invocation;
  launch: Launch;
  /** Absent when the user's stdin brings the prompts. */
  prompt: string | undefined;
  /** The model on the command line that is run. */
  model: string | undefined;
}

/** Sorts each line of a steered Claude Code into aac's traffic and the user's output. */
export class SteeredSession implements Session {
  readonly stopSignal = 'SIGINT';
  readonly launch: Launch;
  readonly interactive: boolean;
  private readonly parts: Parts;
  private readonly callbacks: Callbacks;
  private readonly compaction: Compaction;
  private readonly stdin: Input;
  private readonly output: Output;
  private reportsState = false;
  private recovering = false;

  constructor(
    private readonly host: SteeringHost,
    private readonly plan: LaunchPlan,
  ) {
    // A compaction starts a new turn, in which `--max-turns` would count from zero.
    const levers = LEVERS.filter((lever) => lever !== 'compact' || !plan.invocation.has('--max-turns'));
    const pilot = new Pilot(host, TITLE, levers);
    const decoder = new Decoder((event) => this.emit(event));
    const basics = { host, pilot, decoder, channel: new Channel(host), traffic: new Traffic(host) };
    const rungs = new Rungs(basics, plan.model, plan.invocation.value('--effort'));
    pilot.helm(undefined, { isOn: (rung) => rungs.isCurrent(rung), switch: ({ resource }) => rungs.moveTo(resource) });
    this.parts = { ...basics, rungs, usage: new LiveUsage(basics), subagents: new Subagents(rungs) };
    this.callbacks = new Callbacks(this.parts);
    this.compaction = new Compaction(basics);
    this.stdin = new Input(this.parts, this.callbacks);
    this.output = outputFor(plan.invocation, (text) => host.print(text));
    this.launch = plan.launch;
    this.interactive = plan.invocation.duplex;
  }

  get levers(): readonly Lever[] {
    return this.parts.pilot.levers;
  }

  get visibility(): Visibility {
    return { ...STREAM_VISIBILITY, cost: this.parts.pilot.has('meter') };
  }

  started(): void {
    if (this.plan.prompt === undefined) return;
    this.stdin.take(promptLine(this.plan.prompt));
    this.stdin.end();
  }

  input(line: JsonObject): LineVerdict {
    return this.stdin.take(line);
  }

  inputEnded(): boolean {
    this.stdin.end();
    return true;
  }

  decode(line: JsonObject): LineVerdict {
    const { pilot, decoder, traffic, subagents } = this.parts;
    if (this.takeControl(line)) return 'hidden';
    if (line.subtype === 'session_state_changed') this.noteState(line.state);
    if (this.compaction.take(line) || traffic.isEcho(line)) return 'hidden';
    if (line.type === 'result' && blamesModel(decoder.failure) && pilot.has('switch') && !this.recovering) {
      void this.recover(line);
      return 'hidden';
    }
    if (line.type === 'system' && line.subtype === 'init') this.noteTurn();
    if (line.type === 'assistant' && !line.parent_tool_use_id) this.callbacks.check(asObject(line.message) ?? {});
    subagents.confirm(line);
    const verdict = show(this.output, line, decoder.decode(line));
    if (line.type === 'result' && !this.reportsState) this.stdin.idle();
    return verdict;
  }

  /** A result goes out as it is, since it may be the user's answer. */
  hidesOversize(start: string): boolean {
    return this.callbacks.takeUnread(start) || (!this.output.passesLines && NOT_A_RESULT.test(start));
  }

  /** The next hook ends the turn. An interrupt would be sooner, but loses the usage of a reply that is under way. */
  stop(): boolean {
    if (!this.parts.pilot.stop()) return false;
    this.stdin.end();
    return true;
  }

  finish(): void {
    this.output.end();
    this.parts.pilot.finish();
    this.parts.decoder.finish();
  }

  resumeCommand(conversation: string, prompt: string): Command | undefined {
    return this.plan.invocation.resume(conversation, prompt);
  }

  private emit(event: AgentEvent): void {
    const { pilot, decoder, traffic } = this.parts;
    pilot.main = decoder.conversations.session;
    if (event.type === 'usage' && !event.scope) helmOf(event.conversation, pilot).replied(event.request);
    const wasVetoed = event.type === 'tool_result' && traffic.vetoed.delete(String(event.id));
    this.host.emit(wasVetoed ? { ...event, denied: undefined } : event);
  }

  /** Returns whether the line is control traffic that the user must not see. */
  private takeControl(line: JsonObject): boolean {
    if (line.type === 'control_request') {
      if (this.callbacks.take(line)) return true;
      this.stdin.ask(line.request_id);
      return !this.interactive;
    }
    if (line.type === 'control_cancel_request') {
      this.stdin.cancel(line.request_id);
      return !this.interactive || this.callbacks.wasOurs(line.request_id);
    }
    if (line.type !== 'control_response') return false;
    // Under --replay-user-messages, our answers come back too.
    const response = asObject(line.response) ?? {};
    return this.parts.channel.own.answer(response.request_id, response) || this.callbacks.wasOurs(response.request_id);
  }

  private noteState(state: unknown): void {
    this.reportsState = true;
    if (state !== 'idle') this.stdin.busy = true;
    else if (!this.recovering && !this.compaction.isUnderway) this.stdin.idle();
  }

  private noteTurn(): void {
    this.stdin.busy = true;
    if (this.plan.invocation.has('--bare')) this.callbacks.giveUp();
  }

  /** The turn died of its model. On another rung it goes on, and its result is not the user's answer. */
  private async recover(result: JsonObject): Promise<void> {
    const { pilot, decoder, traffic } = this.parts;
    this.recovering = true;
    const prompt = await pilot.attempt(() => pilot.helm().goOn('step'));
    this.recovering = false;
    if (prompt !== undefined) {
      decoder.interimResult(result);
      return traffic.say(prompt);
    }
    if (show(this.output, result, decoder.decode(result)) !== 'hidden') this.host.print(`${JSON.stringify(result)}\n`);
    this.stdin.idle();
  }
}
