import { EventEmitter } from 'node:events';
import { PassThrough, type Readable, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { execa } from 'execa';
import split2 from 'split2';
import type { Bridge, Environment, LineVerdict, Session } from '../../../protocol/bridge.js';
import { type JsonObject, parseObject } from '../../../protocol/json.js';
import { type Link, save, warn } from './link.js';
import { processHost } from './process-host.js';

export interface SpawnOptions {
  command: string;
  args: string[];
  cwd?: string;
  env: Record<string, string | undefined>;
  signal: AbortSignal;
}

type OnExit = (code: number | null, signal: NodeJS.Signals | null) => void;
type Listen = ((event: 'exit', listener: OnExit) => void) &
  ((event: 'error', listener: (error: Error) => void) => void);

/** The part of a child process that an SDK uses. */
export interface HarnessProcess {
  stdin: Writable;
  stdout: Readable;
  readonly killed: boolean;
  readonly exitCode: number | null;
  kill(signal: NodeJS.Signals): boolean;
  on: Listen;
  once: Listen;
  off: Listen;
}

export type Spawn = (options: SpawnOptions) => HarnessProcess;

export interface Steering {
  bridge: Bridge;
  agent: string;
  ladder: readonly string[];
  link: Promise<Link>;
  spawn: Spawn;
}

/** A harness as an SDK sees it, with a bridge's session between the two. The SDK gets none of aac's own traffic. */
export class SteeredProcess extends EventEmitter implements HarnessProcess {
  readonly stdin = new PassThrough();
  readonly stdout = new PassThrough();
  killed = false;
  exitCode: number | null = null;
  signalCode: NodeJS.Signals | null = null;
  private readonly toHarness = new PassThrough();
  private readonly child: Promise<HarnessProcess>;
  private session: Session | undefined;
  private turnHasEnded = false;

  constructor(
    private readonly steering: Steering,
    options: SpawnOptions,
  ) {
    super();
    this.child = this.start(options);
    this.child.catch((error) => this.emit('error', error));
  }

  kill(signal: NodeJS.Signals): boolean {
    this.killed = true;
    // A start that failed has been reported as an `error`.
    void Promise.allSettled([this.child.then((child) => child.kill(signal))]);
    return true;
  }

  private async start(options: SpawnOptions): Promise<HarnessProcess> {
    const link = await this.steering.link;
    const host = processHost({ ...this.steering, link }, options, {
      send: (line) => this.send(JSON.stringify(line)),
      print: (text) => void this.stdout.write(text),
      endInput: () => void this.toHarness.end(),
      interrupt: () => void this.kill('SIGINT'),
      turnEnded: () => {
        this.turnHasEnded = true;
      },
    });
    this.session = await this.steering.bridge.steer?.(host).catch((error) => this.fail(error));
    const [command = '', ...args] = this.session?.launch?.command ?? host.command;
    // With a parent run, the hooks of `aac install` leave the counting to it.
    const parent: Environment = link.summary ? { AAC_PARENT_RUN: link.summary().run } : {};
    const env = { ...options.env, ...parent, AAC_PROTOCOL: undefined, ...this.session?.launch?.env };
    const child = this.steering.spawn({ ...options, command, args, env });
    const exited = new Promise<Parameters<OnExit>>((resolve) => child.once('exit', (...how) => resolve(how)));
    child.on('error', (error) => this.emit('error', error));
    this.attempt((session) => session.started?.());
    // A pipe breaks when the harness ends, and its exit tells the SDK of that.
    void Promise.allSettled([pipeline(this.toHarness, child.stdin), this.relayInput()]);
    void Promise.allSettled([this.relayOutput(child.stdout, link), exited]).then(async () => {
      this.attempt((session) => session.finish?.());
      await save(link);
      [this.exitCode, this.signalCode] = await exited;
      this.stdout.end();
      this.emit('exit', this.exitCode, this.signalCode);
    });
    return child;
  }

  private async relayInput(): Promise<void> {
    for await (const text of this.stdin.pipe(split2())) {
      if (this.passes(text, (session, line) => session.input?.(line))) this.send(text);
    }
    if (!this.attempt((session) => session.inputEnded?.())) this.toHarness.end();
  }

  private relayOutput(output: Readable, link: Link): Promise<void> {
    return pipeline(output, split2(), async (lines: AsyncIterable<string>) => {
      for await (const text of lines) {
        const passes = this.passes(text, (session, line) => session.decode(line));
        if (this.turnHasEnded) await save(link);
        this.turnHasEnded = false;
        if (passes) this.stdout.write(`${text}\n`);
      }
    });
  }

  private send(text: string): void {
    if (this.toHarness.writable) this.toHarness.write(`${text}\n`);
  }

  private passes(text: string, read: (session: Session, line: JsonObject) => LineVerdict | undefined): boolean {
    const line = parseObject(text);
    return line === undefined || this.attempt((session) => read(session, line)) !== 'hidden';
  }

  /** The boundary at which a bridge fails open. */
  private attempt<Result>(call: (session: Session) => Result): Result | undefined {
    try {
      return this.session && call(this.session);
    } catch (error) {
      return this.fail(error);
    }
  }

  private fail(error: unknown): undefined {
    warn(`the ${this.steering.bridge.name} bridge failed, and the agent goes on: ${error}`);
    void this.steering.link.then((link) => link.emit({ type: 'gap', reason: 'the bridge could not read some lines' }));
    return undefined;
  }
}

export function spawnHere(
  { command, args, cwd, env, signal }: SpawnOptions,
  onStderr?: (text: string) => void,
): HarnessProcess {
  const asItIs = { extendEnv: false, buffer: false, reject: false };
  const child = execa(command, args, {
    cwd,
    env,
    cancelSignal: signal,
    stderr: onStderr ? 'pipe' : 'inherit',
    ...asItIs,
  });
  if (onStderr) child.stderr?.setEncoding('utf8').on('data', onStderr);
  return child as HarnessProcess;
}
