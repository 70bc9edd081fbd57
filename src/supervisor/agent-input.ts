import type { Readable, Writable } from 'node:stream';
import type { Launch } from '../../protocol/bridge.js';
import { follows } from '../controller/state.js';
import type { Settings } from '../settings/schema.js';
import type { Connection } from './connection.js';
import { InputRelay } from './streams/input-relay.js';

interface InputOptions {
  stdin: Readable | undefined;
  runtime: Settings['runtime'];
}

/**
 * Decides how long the agent's stdin stays open after the user's has ended. Many agents read theirs to the end before
 * they start, and a native agent needs it for its answers, so an unknown command gets a short time to say `hello`.
 */
export class AgentInput {
  readonly #relay: InputRelay;
  readonly #timer: NodeJS.Timeout;
  #userIsDone = false;
  #awaitsHello: boolean;
  #isReleased = false;

  constructor(
    target: Writable,
    private readonly connection: Connection,
    launch: Launch,
    { stdin, runtime }: InputOptions,
  ) {
    const { guard, run } = connection;
    this.#relay = new InputRelay(target);
    this.#awaitsHello = guard.bridge === undefined;
    let eventsSeen = -1;
    this.#timer = setInterval(() => {
      if (this.#awaitsHello) this.#stopWaiting();
      // A native agent that has ended and fallen silent may be waiting for its stdin to end before it exits.
      const isOver = run.state.lastEnd !== undefined && !run.state.main.turnOpen && run.progress.events === eventsSeen;
      if (isOver && this.#userIsDone && follows(run.state) && !run.state.offered.keep_stdin) this.end();
      eventsSeen = run.progress.events;
    }, runtime.hello_wait);
    if (launch.stdin !== 'relay') return;

    // A first line in the native protocol need not be the `hello`, so that wait goes on.
    connection.onDetected = () => follows(run.state) || this.#stopWaiting();
    if (!this.#awaitsHello && !this.#getsOurLines()) this.#relay.passChunks();
    const sourceEnded = (): void => {
      this.#userIsDone = true;
      this.#endUnlessNeeded();
    };
    const line = (text: string): boolean => connection.input(text) !== 'hidden';
    if (stdin) this.#relay.relayFrom(stdin, { maxLineBytes: runtime.max_line_bytes, line, sourceEnded });
    else queueMicrotask(sourceEnded);
  }

  send(line: string): boolean {
    return this.#relay.send(line);
  }

  end(): void {
    this.#relay.end();
  }

  /** The agent takes its answers elsewhere, so its stdin is the user's alone. */
  release(): void {
    this.#isReleased = true;
    this.#stopWaiting();
  }

  close(): void {
    clearInterval(this.#timer);
    this.#relay.detach();
  }

  #stopWaiting(): void {
    this.#awaitsHello = false;
    if (!this.#getsOurLines()) this.#relay.passChunks();
    this.#endUnlessNeeded();
  }

  #getsOurLines(): boolean {
    const { state } = this.connection.run;
    return !this.#isReleased && (follows(state) || this.connection.isSteered);
  }

  #endUnlessNeeded(): void {
    if (!this.#userIsDone || this.#awaitsHello) return;
    const { guard, run } = this.connection;
    const onlyReports = guard.wasDetected && follows(run.state) && !run.state.hasGreeted && !run.state.asks;
    if (this.#isReleased || onlyReports || !guard.call((session) => session.inputEnded?.())) this.end();
  }
}
