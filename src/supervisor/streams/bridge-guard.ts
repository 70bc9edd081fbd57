import type { Bridge, Host, LineVerdict, Session } from '../../../protocol/bridge.js';
import type { JsonObject } from '../../../protocol/json.js';
import { messageOf } from '../../system/setup-error.js';
import type { Run } from '../loop/run.js';
import { parseLine } from './parse-line.js';

export type Verdict = LineVerdict | 'malformed' | 'oversize' | 'blank';

/** Takes lines to the bridge that understands them, and counts them. This is the boundary at which a bridge fails open. */
export class BridgeGuard {
  bridge?: Bridge;
  session?: Session;
  /** Called when a bridge has been recognised from the stream. */
  onDetected?: () => void;
  wasDetected = false;
  #announced = '';

  constructor(
    private readonly run: Run,
    private readonly bridges: readonly Bridge[],
    private readonly host: Host,
  ) {}

  observeWith(bridge: Bridge): void {
    this.attach(
      bridge,
      this.attempt(bridge, () => bridge.observe?.(this.host)),
    );
  }

  attach(bridge: Bridge, session: Session | undefined): void {
    this.bridge = bridge;
    this.session = session;
    this.announce();
  }

  /** Logs what the session can see and do, if that has changed. */
  announce(): void {
    const { bridge, session } = this;
    if (bridge === undefined) return;
    const visibility = session?.visibility ?? { usage: 'none', steps: false, runningTools: false };
    // A steering bridge may ask for its first model before it has a session.
    const levers = [...((session ?? bridge).levers ?? [])];
    const facts = {
      bridge: session?.bridge ?? bridge.name,
      levers,
      visibility,
      interactive: session?.interactive ?? false,
    };
    const text = JSON.stringify(facts);
    if (text !== this.#announced) this.run.record({ type: 'session', ...facts });
    this.#announced = text;
  }

  /** One line of the agent's output. */
  line(text: string): Verdict {
    const line = parseLine(text);
    if (line === 'oversize') this.oversize();
    if (line === 'blank' || line === 'oversize') return line;
    if (line !== 'malformed') return this.object(line);
    this.run.progress.lines.total += 1;
    if (this.session?.decodeText && this.call((session) => session.decodeText?.(text))) return 'known';
    this.run.progress.lines.malformed += 1;
    return line;
  }

  object(line: JsonObject): LineVerdict {
    const { lines } = this.run.progress;
    lines.total += 1;
    if (this.bridge === undefined) this.#detect(line);
    const fork = this.session?.bridge;
    let verdict: LineVerdict = 'foreign';
    try {
      verdict = this.session?.decode(line) ?? 'foreign';
    } catch (error) {
      this.#fail(this.bridge, error);
      this.run.report({ type: 'gap', reason: 'the bridge could not read some lines' });
    }
    if (verdict === 'foreign') lines.foreign += 1;
    if (this.session?.bridge !== fork) this.announce();
    return verdict;
  }

  oversize(): void {
    this.run.progress.lines.total += 1;
    this.run.progress.lines.oversize += 1;
  }

  /** One line on its way to the agent. */
  input(text: string | JsonObject): LineVerdict {
    if (this.session?.input === undefined) return 'foreign';
    const line = typeof text === 'string' ? parseLine(text) : text;
    return (typeof line === 'string' ? undefined : this.call((session) => session.input?.(line))) ?? 'foreign';
  }

  /** Calls into the session, if there is one. */
  call<Result>(action: (session: Session) => Result): Result | undefined {
    const { bridge, session } = this;
    return bridge && session ? this.attempt(bridge, () => action(session)) : undefined;
  }

  attempt<Result>(bridge: Bridge, action: () => Result): Result | undefined {
    try {
      return action();
    } catch (error) {
      this.#fail(bridge, error);
      return undefined;
    }
  }

  async attemptAsync<Result>(
    bridge: Bridge | undefined,
    action: () => Promise<Result> | undefined,
  ): Promise<Result | undefined> {
    try {
      return await action();
    } catch (error) {
      this.#fail(bridge, error);
      return undefined;
    }
  }

  #detect(line: JsonObject): void {
    const found = this.bridges.find((bridge) => this.attempt(bridge, () => bridge.detectLine?.(line)));
    if (found === undefined) return;
    this.wasDetected = true;
    this.observeWith(found);
    this.onDetected?.();
  }

  #fail(bridge: Bridge | undefined, error: unknown): void {
    this.run.warn(
      `the ${bridge?.name} bridge failed (${messageOf(error)}); the agent goes on`,
      `bridge ${bridge?.name}`,
    );
  }
}
