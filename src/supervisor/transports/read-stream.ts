import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Bridge } from '../../../protocol/bridge.js';
import { reachedLimit } from '../../controller/limits.js';
import type { Settings } from '../../settings/schema.js';
import { Connection, type ConnectionOptions } from '../connection.js';
import type { Display } from '../display.js';
import { watchDeadlines } from '../loop/deadlines.js';
import type { Run } from '../loop/run.js';
import { InputRelay } from '../streams/input-relay.js';
import { OutputPump } from '../streams/output-pump.js';
import { type Outcome, outcomeOf } from '../supervise.js';

export interface StreamOptions extends Omit<ConnectionOptions, 'reply' | 'command'> {
  source: Readable;
  /** The way back to the agent, which a socket has and a pipe has not. */
  answerTo?: Writable;
  stdout: Writable | undefined;
  /** Pass on only whole lines, because other streams go to the same place. */
  wholeLines?: boolean;
  bridge?: Bridge;
  display: Display | undefined;
  runtime: Settings['runtime'];
  /** Resolves when aac is told to end. */
  interrupted: Promise<NodeJS.Signals>;
}

/** Follows an agent that somebody else started. All that aac can do to stop it is to close the stream. */
export async function readStream(run: Run, options: StreamOptions): Promise<Outcome> {
  const { source, answerTo, display, runtime } = options;
  const answers = answerTo && new InputRelay(answerTo);
  const connection = new Connection(run, { ...options, reply: answers && ((line) => answers.send(line)) });
  if (options.bridge) {
    connection.observeWith(options.bridge);
    connection.checkLimits();
  }
  if (Object.keys(run.state.config.limits).length > 0 && !answerTo) {
    run.warn(
      'aac did not start this agent, so at a limit it can only close the pipe; use `aac proxy -- COMMAND` to end it',
    );
  }
  const spent = reachedLimit(run.state, true);
  if (spent) run.record({ type: 'halt', stop: spent });
  await run.gate?.();
  if (connection.refusal !== undefined || (run.state.stop && !answerTo)) {
    source.destroy();
    return outcomeOf(connection, null, undefined);
  }

  display?.open?.();
  const deadlines = watchDeadlines(run, () => pump.isHeld);
  const pump: OutputPump = new OutputPump(source, {
    sink: display?.replacesStdout ? undefined : options.stdout,
    filter: options.wholeLines ?? false,
    maxLineBytes: runtime.max_line_bytes,
    line(text) {
      const verdict = connection.line(text);
      if (display?.replacesStdout && (verdict === 'malformed' || !connection.guard.bridge)) display.text?.(text);
      return true;
    },
    oversize: () => connection.oversize(),
    active: deadlines.touch,
    backlog: () => run.backlog(),
  });
  // An agent that asks is told STOP, and has the grace period to hang up by itself.
  const stopped = run.stopped.then(() => (answerTo ? sleep(runtime.grace, undefined, { ref: false }) : undefined));
  const signal = await Promise.race([
    pump.ended,
    stopped,
    connection.refused.then(() => undefined),
    options.interrupted,
  ]);
  deadlines.cancel();
  await run.counting();
  if (answerTo && source.readableEnded) answerTo.end();
  else source.destroy();
  await pump.ended;
  connection.close();
  await run.counting();
  return outcomeOf(connection, null, signal ?? undefined);
}
