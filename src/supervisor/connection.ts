import type { Bridge, Command, Environment, Host, SteeringHost } from '../../protocol/bridge.js';
import type { Decision } from '../../protocol/decision.js';
import type { AgentEvent, DecisionRequest } from '../../protocol/events.js';
import { fallbackDecision } from '../../protocol/fallback.js';
import { follows } from '../controller/state.js';
import type { Checker } from '../settings/schema.js';
import { checkBlindLimits } from './loop/blind-limits.js';
import type { Run } from './loop/run.js';
import { createDecider, type Decider } from './steering/decider.js';
import { BridgeGuard, type Verdict } from './streams/bridge-guard.js';
import { LINE_START_BYTES } from './streams/output-pump.js';
import type { Recorder } from './streams/recording.js';

/** After this many JSON lines that no bridge knows, a limit on the stream's content is taken to be blind. */
const LINES_TO_GIVE_UP = 20;
const NOT_UNDERSTOOD = 'choose a --bridge, or map it under streams: in aac.yaml';

export interface ConnectionOptions {
  bridges: readonly Bridge[];
  command?: Command;
  cwd: string;
  env: Environment;
  checkers: readonly Checker[];
  /** Writes a line back to the agent, where the transport can. Returns false when it cannot be delivered. */
  reply?(line: string): boolean;
  /** False under `--no-steer`: every answer is the fallback, and the real decision is only recorded. */
  answers: boolean;
  recorder?: Recorder;
  /** The stream is a recording: nobody waits for an answer, and no limit is refused. */
  isReplay?: boolean;
}

/** One agent's stream joined to a run, whatever carries it: a child's pipes, a socket, or a file. */
export class Connection {
  readonly host: Host;
  readonly guard: BridgeGuard;
  readonly #decide: Decider;
  /** Resolves, with the reason, when the stream turns out to leave a limit blind with nothing to back it up. */
  readonly refused: Promise<string>;
  refusal?: string;
  isSteered = false;
  /** Called when a bridge has been recognised from the stream. */
  onDetected?: () => void;
  #refuse: (reason: string) => void = () => undefined;
  /** An observed session's events that come from no line, which a replay could not decode again. */
  #recordsEvents = false;
  #openQuestions = 0;
  /** The way back for the line that is being decoded. */
  #reply: ConnectionOptions['reply'];

  constructor(
    readonly run: Run,
    private readonly options: ConnectionOptions,
  ) {
    const { command, cwd, env, reply, answers } = options;
    this.#reply = reply;
    const emit = (event: AgentEvent): void => this.#emit(event);
    this.host = { command, cwd, env, answers: answers && reply !== undefined, emit, warn: (text) => run.warn(text) };
    const decide = createDecider(run, options.checkers, { cwd, env });
    this.#decide = (request) => {
      const decision = decide(request);
      if (!(decision instanceof Promise)) return decision;
      this.#openQuestions += 1;
      return decision.finally(() => {
        this.#openQuestions -= 1;
      });
    };
    this.guard = new BridgeGuard(run, options.bridges, this.host);
    this.refused = new Promise((resolve) => {
      this.#refuse = resolve;
    });
    this.guard.onDetected = () => {
      this.checkLimits();
      this.onDetected?.();
    };
  }

  /** Whether the agent is waiting for an answer, as it does while a checker runs. */
  get isDeciding(): boolean {
    return this.#openQuestions > 0;
  }

  /** A harness hands its environment to its tools, and one that uses aac's client would take the harness for aac. */
  get maySpeakProtocol(): boolean {
    return this.guard.bridge === undefined || follows(this.run.state);
  }

  /** Fixes the bridge before any line has come. */
  observeWith(bridge: Bridge): void {
    this.options.recorder?.({ bridge: bridge.name, steered: false });
    this.#recordsEvents = true;
    this.guard.observeWith(bridge);
  }

  /** Leaves the guard with no session when the bridge cannot steer this command. */
  async steerWith(bridge: Bridge, host: SteeringHost): Promise<void> {
    this.options.recorder?.({ bridge: bridge.name, steered: true });
    this.guard.attach(bridge, undefined);
    const session = await this.guard.attemptAsync(bridge, () => bridge.steer?.(host));
    this.guard.attach(bridge, session);
    this.isSteered = session !== undefined;
  }

  /** A question from a bridge that is holding its harness. */
  ask(request: DecisionRequest): Decision | Promise<Decision> {
    this.guard.announce();
    return this.#decide(request);
  }

  line(text: string, reply = this.options.reply): Verdict {
    this.options.recorder?.({ out: text });
    this.#reply = reply;
    const verdict = this.#decoding(() => this.guard.line(text));
    this.#reply = this.options.reply;
    const isHopeless =
      verdict === 'foreign' && !this.guard.bridge && this.run.progress.lines.foreign === LINES_TO_GIVE_UP;
    if (isHopeless) this.checkLimits();
    return verdict;
  }

  input(text: string): Verdict {
    this.options.recorder?.({ in: text });
    return this.#decoding(() => this.guard.input(text));
  }

  oversize(): void {
    this.options.recorder?.({ oversize: true });
    this.guard.oversize();
  }

  /** Whether a line that is too large to parse is control traffic, which the session has then dealt with. */
  hidesOversize(text: string): boolean {
    return this.guard.call((session) => session.hidesOversize?.(text.slice(0, LINE_START_BYTES))) ?? false;
  }

  /** Warns of blind limits, and sets `refusal` for one that nothing backs up. */
  checkLimits({ mayRefuse } = { mayRefuse: true }): void {
    const unknown = { usage: 'none', steps: false, runningTools: true, remedy: NOT_UNDERSTOOD } as const;
    const reason = checkBlindLimits(this.run, this.guard.bridge ? this.run.state.session.visibility : unknown);
    if (reason === undefined) return;
    if (this.options.isReplay || !mayRefuse) this.run.warn(reason);
    else {
      this.refusal ??= reason;
      this.#refuse(reason);
    }
  }

  /** No more lines will come. */
  close(): void {
    const { bridge } = this.guard;
    if (bridge === undefined && this.refusal === undefined && this.run.progress.lines.total > 0)
      this.checkLimits({ mayRefuse: false });
    this.#decoding(() => this.guard.call((session) => session.finish?.()));
  }

  #decoding<Result>(decode: () => Result): Result {
    const recordsEvents = this.#recordsEvents;
    this.#recordsEvents = false;
    const result = decode();
    this.#recordsEvents = recordsEvents;
    return result;
  }

  #emit(event: AgentEvent): void {
    if (this.#recordsEvents) this.options.recorder?.({ event });
    if (event.type === 'decide' && follows(this.run.state)) this.#answer(event);
    else this.run.report(event);
    if (event.type !== 'fetch') return;
    const experience = this.run.fetchable.get(event.experience ?? '') ?? null;
    this.#reply?.(JSON.stringify({ aac: 1, type: 'experience', id: event.id, experience }));
  }

  #answer(request: DecisionRequest): void {
    const { answers, isReplay } = this.options;
    const reply = this.#reply;
    const deliver = (decision: Decision): void => {
      const answer = answers ? decision : fallbackDecision(decision.id, 'steering_is_off');
      if (reply?.(JSON.stringify({ aac: 1, type: 'decision', ...answer })) || isReplay) return;
      const why = reply
        ? 'its input is closed, or it does not read it'
        : 'a pipe has no way back; use `aac proxy -- COMMAND`';
      this.run.warn(`the agent asked for a decision that aac cannot deliver: ${why}`);
    };
    const decision = this.#decide(request);
    if (decision instanceof Promise) void decision.then(deliver);
    else deliver(decision);
  }
}
