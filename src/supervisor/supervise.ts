import { join as quoteForShell } from 'shlex';
import type { Bridge, Command, Launch } from '../../protocol/bridge.js';
import { reachedLimit } from '../controller/limits.js';
import { follows } from '../controller/state.js';
import { redact } from '../system/redaction/redact.js';
import { EXIT_SETUP, EXIT_STOPPED } from '../system/setup-error.js';
import { exitCodeOfSignal, forwardSignals } from '../system/signals.js';
import { limitText } from '../system/text/summary-text.js';
import { AgentProcess, type ProcessOptions } from './agent-process.js';
import { Connection, type ConnectionOptions } from './connection.js';
import { watchDeadlines } from './loop/deadlines.js';
import type { Run } from './loop/run.js';
import type { Ending } from './loop/summarise.js';
import { warnIfUnenforced } from './steering/permissions.js';
import { type AgentSocket, openAgentSocket } from './transports/agent-socket.js';
import { tunedStart } from './tuned-launch.js';

export const RESUME_PROMPT = 'Continue where you left off.';
const TEXT_ONLY_WARNING_MS = 10_000;

export interface SuperviseOptions
  extends ProcessOptions,
    Pick<ConnectionOptions, 'bridges' | 'checkers' | 'answers' | 'recorder'> {
  command: Command;
  /** Overrides detection. */
  bridge?: Bridge;
  steer: boolean;
  /** Aborted, with the signal's name, by a caller that catches signals from before this call. */
  interruption?: AbortSignal;
}

export interface Outcome {
  ending: Ending;
  /** What aac should exit with. */
  exitCode: number;
  /** Why the agent was not started, or was refused. */
  error?: string;
  /** The command that goes on with the work unattended. */
  resume?: Command;
}

/** Runs an agent to its end under a run's limits. It leaves the run open, for the caller to finish. */
export async function superviseAgent(run: Run, given: SuperviseOptions): Promise<Outcome> {
  const options = run.state.config.tuned ? { ...given, ...(await tunedStart(run, given)) } : given;
  let agent: AgentProcess | undefined;
  const connection = new Connection(run, { ...options, reply: (line) => agent?.send(line) ?? false });
  const { guard } = connection;
  const spent = reachedLimit(run.state, true);
  if (spent) run.record({ type: 'halt', stop: spent });
  let signalled: NodeJS.Signals | undefined = options.interruption?.reason;
  let endWaiting: () => void = () => undefined;
  const cutShort = new Promise<void>((resolve) => {
    endWaiting = resolve;
  });
  void run.stopped.then(endWaiting);
  let closeSteering: (() => void) | undefined;
  let socket: AgentSocket | undefined;
  const stopForwarding = forwardSignals({
    received(signal) {
      // One Ctrl-C may only cancel a turn. A second one, or a request to terminate, must end the agent.
      if (signal !== 'SIGINT' || signalled) agent?.killAfterGrace();
      signalled = signal;
      endWaiting();
    },
    deliver: (signal) => agent?.signal(signal),
  });
  const mayGoOn = (): boolean => !run.state.stop && !signalled && connection.refusal === undefined;
  const textOnly = setTimeout(
    () => agent && (guard.bridge ?? connection.checkLimits({ mayRefuse: false })),
    TEXT_ONLY_WARNING_MS,
  ).unref();
  const startDeadline = watchDeadlines(run, () => true);

  try {
    if (mayGoOn()) await Promise.race([run.gate?.(), cutShort]);
    if (mayGoOn()) closeSteering = await openSession(connection, options, () => agent, cutShort);
    if (connection.maySpeakProtocol)
      socket = await openAgentSocket(connection, options.runtime.max_line_bytes, () => agent);
    startDeadline.cancel();
    void run.stopped.then(
      () => agent && (guard.call((session) => session.stop?.()) ? agent.terminateAfterGrace() : agent.terminate()),
    );
    void connection.refused.then(() => agent?.terminate());

    const { command } = options;
    let launch: Launch | undefined = guard.bridge
      ? (guard.session?.launch ?? { command })
      : { command, stdin: 'relay' };
    let exitCode: number | null = null;
    if (mayGoOn() && launch.stdout !== 'inherit') options.display?.open?.();
    while (launch && mayGoOn()) {
      const started = AgentProcess.start(connection, launch, options, socket?.path);
      if (started instanceof Promise) {
        const { exitCode: code, message } = await started;
        return { ending: { exitCode: code, failed: true }, exitCode: code, error: message };
      }
      agent = started;
      textOnly.refresh();
      guard.call((session) => session.started?.());
      const { code } = await started.finished();
      await socket?.drained();
      const sequel = await guard.attemptAsync(guard.bridge, () => guard.session?.exited?.({ code }));
      exitCode = sequel && 'code' in sequel ? sequel.code : code;
      launch = sequel && 'next' in sequel ? sequel.next : undefined;
    }
    if (agent) connection.close();
    await run.counting();
    if (options.steer && guard.wasDetected && !follows(run.state)) {
      run.warn(
        `--steer had no effect: the command does not show that it is ${guard.bridge?.name}; add --bridge ${guard.bridge?.name}`,
      );
    }
    return outcomeOf(connection, exitCode, signalled);
  } finally {
    clearTimeout(textOnly);
    startDeadline.cancel();
    stopForwarding();
    closeSteering?.();
    socket?.close();
  }
}

/** How a stream's end, or an agent's exit, ends the run. */
export function outcomeOf(
  connection: Connection,
  exitCode: number | null,
  signalled: NodeJS.Signals | undefined,
): Outcome {
  const { run, guard, refusal } = connection;
  if (refusal !== undefined) return { ending: { exitCode, failed: true }, exitCode: EXIT_SETUP, error: refusal };
  const { stop, mainId } = run.state;
  const interrupted = signalled !== undefined;
  const resume =
    (stop || interrupted) && mainId
      ? guard.call((session) => session.resumeCommand?.(mainId, RESUME_PROMPT))
      : undefined;
  const ending = { exitCode, interrupted, resumeCommand: resume && redact(quoteForShell([...resume])) };
  const spent = stop ? undefined : reachedLimit(run.state, false);
  if (spent?.limit !== undefined) run.warn(`the run ended by itself, but over a limit: ${limitText(spent)}`);
  return {
    ending,
    // A client's next prompt would have to come on a stdin that is used up.
    resume: run.state.session.interactive ? undefined : resume,
    exitCode: stop ? EXIT_STOPPED : (exitCode ?? (signalled ? exitCodeOfSignal(signalled) : 0)),
  };
}

/** Returns what clears up after steering, if the session steers. */
async function openSession(
  connection: Connection,
  options: SuperviseOptions,
  agent: () => AgentProcess | undefined,
  cutShort: Promise<unknown>,
): Promise<(() => void) | undefined> {
  const { guard, run } = connection;
  const { command, stdin, runtime } = options;
  const bridge =
    options.bridge ?? options.bridges.find((known) => guard.attempt(known, () => known.detectCommand?.(command)));
  if (bridge === undefined) return undefined;
  let close: (() => void) | undefined;
  if (options.steer && bridge.steer) {
    const { createSteeringHost } = await import('./steering/steering-host.js');
    const steering = createSteeringHost({
      connection,
      command,
      stdin,
      maxLineBytes: runtime.max_line_bytes,
      cutShort,
      agent,
    });
    close = steering.close;
    await connection.steerWith(bridge, steering.host);
  }
  if (guard.session === undefined) connection.observeWith(bridge);
  if (options.steer && !bridge.steer && !follows(run.state))
    run.warn(`the ${bridge.name} bridge cannot steer; only observing`);
  warnIfUnenforced(run, bridge, options.steer);
  connection.checkLimits();
  return close;
}
