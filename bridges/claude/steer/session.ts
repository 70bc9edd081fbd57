import type { Command, Launch, LineVerdict, Session, SteeringHost, Visibility } from '../../../protocol/bridge.js';
import type { Lever } from '../../../protocol/capabilities.js';
import type { AgentEvent } from '../../../protocol/events.js';
import { asObject, type JsonObject } from '../../../protocol/json.js';
import type { Invocation } from '../command-line.js';
import { Decoder } from '../decode/decoder.js';
import { STREAM_VISIBILITY } from '../observe.js';
import { Callbacks } from './callbacks.js';
import { Channel } from './channel.js';
import { GO_ON, Holds, MAX_FALLBACKS } from './holds.js';
import { Input } from './input.js';
import { LiveUsage } from './live-usage.js';
import { type Output, outputFor, show } from './output.js';
import { Rungs } from './rungs.js';
import { Subagents } from './subagents.js';
import { promptLine, Traffic } from './traffic.js';
import { WorkingLevers } from './working-levers.js';

const NOT_A_RESULT = /^\{"type":"(?!result")/;

export interface Plan {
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
  private readonly channel: Channel;
  private readonly decoder: Decoder;
  private readonly working: WorkingLevers;
  private readonly traffic: Traffic;
  private readonly subagents: Subagents;
  private readonly holds: Holds;
  private readonly callbacks: Callbacks;
  private readonly stdin: Input;
  private readonly output: Output;
  private reportsState = false;
  private recovering = false;
  private recoveries = 0;

  constructor(
    private readonly host: SteeringHost,
    private readonly plan: Plan,
  ) {
    const channel = new Channel(host);
    const decoder = new Decoder((event) => this.emit(event));
    const levers = new WorkingLevers(host);
    const traffic = new Traffic(host);
    const usage = new LiveUsage(host, channel, decoder, levers);
    const basics = { host, channel, decoder, levers, traffic, usage };
    const rungs = new Rungs(basics, plan.model, plan.invocation.value('--effort'));
    this.subagents = new Subagents(host, rungs);
    this.holds = new Holds({ ...basics, rungs, subagents: this.subagents });
    this.callbacks = new Callbacks(host, channel, this.holds, levers);
    this.stdin = new Input({ ...basics, rungs, holds: this.holds, callbacks: this.callbacks });
    this.output = outputFor(plan.invocation, (text) => host.print(text));
    this.channel = channel;
    this.decoder = decoder;
    this.working = levers;
    this.traffic = traffic;
    this.launch = plan.launch;
    this.interactive = plan.invocation.duplex;
  }

  get levers(): readonly Lever[] {
    return this.working.list;
  }

  get visibility(): Visibility {
    return { ...STREAM_VISIBILITY, cost: this.working.has('meter') };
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
    if (this.takeControl(line)) return 'hidden';
    if (line.subtype === 'session_state_changed') this.noteState(line.state);
    if (this.traffic.isEcho(line)) return 'hidden';
    if (line.type === 'result' && this.canRecover()) {
      void this.recover(line);
      return 'hidden';
    }
    if (line.type === 'system' && line.subtype === 'init') this.noteTurn();
    if (line.type === 'assistant' && !line.parent_tool_use_id) this.callbacks.check(asObject(line.message) ?? {});
    this.subagents.confirm(line);
    const verdict = show(this.output, line, this.decoder.decode(line));
    if (line.type === 'result' && !this.reportsState) this.stdin.idle();
    return verdict;
  }

  /** A result goes out as it is, since it may be the user's answer. */
  hidesOversize(start: string): boolean {
    return this.callbacks.takeUnread(start) || (!this.output.passesLines && NOT_A_RESULT.test(start));
  }

  /** The next hook ends the turn. An interrupt would be sooner, but loses the usage of a reply that is under way. */
  stop(): boolean {
    if (!this.working.has('stop')) return false;
    this.stdin.end();
    return true;
  }

  finish(): void {
    this.output.end();
    this.decoder.finish();
  }

  resumeCommand(conversation: string, prompt: string): Command | undefined {
    return this.plan.invocation.resume(conversation, prompt);
  }

  private emit(event: AgentEvent): void {
    const wasVetoed = event.type === 'tool_result' && this.holds.vetoed.delete(String(event.id));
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
    this.channel.receive(response);
    return this.channel.isOurs(response.request_id) || this.callbacks.wasOurs(response.request_id);
  }

  private noteState(state: unknown): void {
    this.reportsState = true;
    if (state !== 'idle') this.stdin.busy = true;
    else if (!this.recovering) this.stdin.idle();
  }

  private noteTurn(): void {
    this.stdin.busy = true;
    if (this.plan.invocation.has('--bare')) this.callbacks.giveUp();
  }

  private canRecover(): boolean {
    const { failure } = this.decoder;
    const isModelsFault = failure?.type === 'outcome' && failure.cause !== undefined;
    return isModelsFault && this.working.has('switch') && !this.recovering && this.recoveries < MAX_FALLBACKS;
  }

  /** The turn died of its model. On another rung it goes on, and its result is not the user's answer. */
  private async recover(result: JsonObject): Promise<void> {
    this.recovering = true;
    this.recoveries += 1;
    try {
      const { moved, message } = await this.holds.step('step');
      if (moved) {
        this.decoder.interimResult(result);
        this.traffic.say(message ?? GO_ON);
        return;
      }
    } catch (error) {
      this.host.warn(`Steering Claude Code failed, and it goes on by itself: ${error}`);
    } finally {
      this.recovering = false;
    }
    if (show(this.output, result, this.decoder.decode(result)) !== 'hidden')
      this.host.print(`${JSON.stringify(result)}\n`);
    this.stdin.idle();
  }
}
