import { fstatSync } from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Environment, Launch } from '../../protocol/bridge.js';
import type { Settings } from '../settings/schema.js';
import { type Child, type SpawnFailure, startChild } from '../system/child.js';
import { AgentInput } from './agent-input.js';
import type { Connection } from './connection.js';
import type { Display } from './display.js';
import { type Deadlines, watchDeadlines } from './loop/deadlines.js';
import { OutputPump } from './streams/output-pump.js';
import { watchForPrompts } from './streams/prompts.js';

/** How long a grandchild may go on writing after the agent has exited. */
const LAST_WORDS_MS = 200;
const DRAIN_MS = 1000;
const LEFTOVER_GRACE_MS = 1000;

export interface ProcessOptions {
  cwd: string;
  env: Environment;
  /** The user's streams. Without `stdin` the agent's is empty; without `stdout` its output is only decoded. */
  stdin: Readable | undefined;
  stdout: Writable | undefined;
  display: Display | undefined;
  runtime: Settings['runtime'];
}

/** One process of the agent, with its streams joined to the run. */
export class AgentProcess {
  readonly #pump?: OutputPump;
  readonly #input?: AgentInput;
  readonly #deadlines: Deadlines;
  readonly #timers: NodeJS.Timeout[] = [];
  readonly #stderrEnded: Promise<unknown>;
  #hasExited = false;
  #gaveUp = false;

  static start(
    connection: Connection,
    launch: Launch,
    options: ProcessOptions,
    socket: string | undefined,
  ): AgentProcess | Promise<SpawnFailure> {
    const { run } = connection;
    const keepsTerminal = launch.stdout === 'inherit';
    const inherits = (launch.stdin ?? 'inherit') === 'inherit';
    const stdin = inherits && options.stdin ? 'inherit' : inherits || launch.stdin === 'none' ? 'ignore' : 'pipe';
    // Output on stderr is a sign of life too.
    const readsStderr = options.display?.stderr !== undefined || run.state.config.limits.max_idle !== undefined;
    const relaysStderr = !keepsTerminal && (readsStderr || stderrSharesOurPipe());
    const nesting = { AAC_PARENT_RUN: run.id, AAC_DEPTH: String(run.state.config.depth + 1) };
    const child = startChild({
      mark: run.id,
      command: launch.command,
      cwd: options.cwd,
      env: {
        ...options.env,
        ...nesting,
        ...run.agentEnv,
        AAC_PROTOCOL: connection.maySpeakProtocol ? '1' : undefined,
        AAC_SOCKET: socket,
        AAC_UNMETERED: keepsTerminal ? '1' : undefined,
        ...launch.env,
      },
      stdio: [stdin, keepsTerminal ? 'inherit' : 'pipe', relaysStderr ? 'pipe' : 'inherit'],
      warn: (message) => run.warn(message),
    });
    return child instanceof Promise ? child : new AgentProcess(child, connection, launch, options);
  }

  private constructor(
    private readonly child: Child,
    private readonly connection: Connection,
    launch: Launch,
    private readonly options: ProcessOptions,
  ) {
    const { display, runtime } = options;
    const { stdin, stdout, stderr } = child.process;
    this.#deadlines = watchDeadlines(
      connection.run,
      () => connection.isDeciding || (this.#pump?.isHeld ?? launch.stdout === 'inherit'),
    );
    this.#input = stdin ? new AgentInput(stdin, connection, launch, options) : undefined;
    if (stdout) {
      this.#pump = new OutputPump(stdout, {
        sink: display?.replacesStdout ? undefined : options.stdout,
        filter: launch.stdout === 'filter',
        maxLineBytes: runtime.max_line_bytes,
        line: (text) => this.#takeLine(text),
        oversize: () => connection.oversize(),
        hidesOversize: (start) => connection.hidesOversize(start),
        active: () => this.touch(),
        backlog: () => connection.run.backlog(),
      });
      if (display?.replacesStdout && launch.stdout !== 'filter')
        watchForPrompts(stdout, (text) => display.prompt?.(text));
    }
    this.#stderrEnded = new Promise((resolve) => (stderr ? stderr.once('close', resolve) : resolve(undefined)));
    stderr?.on('data', (chunk: Buffer) => {
      this.touch();
      display?.stderr?.(chunk);
    });
    if (display?.stderr === undefined) stderr?.pipe(process.stderr, { end: false });
  }

  /** Waits for the exit and for the last output, and leaves no process behind. */
  async finished(): Promise<Awaited<Child['exited']>> {
    const exit = await this.child.exited;
    this.#hasExited = true;
    this.#deadlines.cancel();
    this.#input?.close();
    for (const timer of this.#timers) clearTimeout(timer);
    await this.#drain(LAST_WORDS_MS, { waitsForReader: false });
    await this.child.reap(Math.min(LEFTOVER_GRACE_MS, this.options.runtime.grace));
    await this.#drain(DRAIN_MS, { waitsForReader: true });
    for (const stream of this.child.process.stdio) stream?.destroy();
    await this.#pump?.ended;
    return exit;
  }

  touch(): void {
    this.#deadlines.touch();
  }

  send(line: string): boolean {
    // An agent that has waited for this answer was not silent until now.
    this.touch();
    return this.#input?.send(line) ?? false;
  }

  print(text: string): void {
    const { display } = this.options;
    if (display?.replacesStdout && !text.startsWith('{')) display.text?.(text.replace(/\n$/, ''));
    this.#pump?.print(text);
  }

  endInput(): void {
    this.#input?.end();
  }

  releaseInput(): void {
    this.#input?.release();
  }

  signal(signal: NodeJS.Signals): void {
    // With the agent gone, only a stalled reader can still be keeping aac.
    if (this.#hasExited) this.#gaveUp = true;
    else this.child.process.kill(signal);
  }

  /** Asks the agent to end, and ends its whole tree if it has not done so within the grace period. */
  terminate(): void {
    if (this.#hasExited) return;
    this.child.tree.signal(0);
    const signal = this.connection.guard.session?.stopSignal ?? 'SIGTERM';
    // A shell around the agent passes no signal on, so the whole tree gets it unless the agent itself was started.
    if (this.connection.guard.wasDetected || this.connection.guard.bridge === undefined)
      this.child.tree.signal('SIGTERM');
    else this.child.process.kill(signal);
    this.killAfterGrace();
  }

  terminateAfterGrace(): void {
    this.#later(() => this.terminate());
  }

  killAfterGrace(): void {
    this.child.tree.signal(0);
    this.#later(() => this.child.tree.signal('SIGKILL'));
  }

  #later(action: () => void): void {
    if (!this.#hasExited) this.#timers.push(setTimeout(action, this.options.runtime.grace));
  }

  #takeLine(text: string): boolean {
    const verdict = this.connection.line(text);
    const { display } = this.options;
    const isUnexplained = verdict === 'malformed' || (verdict === 'foreign' && !this.connection.guard.bridge);
    if (isUnexplained && display?.replacesStdout) display.text?.(text);
    return verdict === 'oversize' ? !this.connection.hidesOversize(text) : verdict !== 'hidden';
  }

  async #drain(ms: number, { waitsForReader }: { waitsForReader: boolean }): Promise<void> {
    const ended = Promise.all([this.#pump?.ended, this.#stderrEnded]).then(() => true);
    const slices = 10;
    for (let left = slices; left > 0 && !this.#gaveUp; left -= 1) {
      if (await Promise.race([ended, sleep(ms / slices, false)])) return;
      const isHeld = this.#pump?.isHeld || this.child.process.stderr?.isPaused();
      if (waitsForReader && isHeld) left = slices;
    }
  }
}

/** As after `2>&1 |`. A child that inherited that pipe would make it blocking for aac too. */
function stderrSharesOurPipe(): boolean {
  const [out, error] = [fstatSync(1), fstatSync(2)];
  return (out.isFIFO() || out.isSocket()) && out.ino === error.ino && out.ino !== 0;
}
