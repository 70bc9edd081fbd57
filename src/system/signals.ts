import { constants } from 'node:os';
import { execa, type Subprocess } from 'execa';
import { ignoresHangUp } from './processes/nohup.js';
import { hasTerminal } from './processes/terminal.js';

const ENDING: readonly NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];
const PASSING: readonly NodeJS.Signals[] = ['SIGUSR1', 'SIGUSR2', 'SIGALRM'];
const WITNESS_WAIT_MS = 100;
const CLOSING_MS = 10_000;

interface SignalHandlers {
  /** aac has been asked to end. */
  received(signal: NodeJS.Signals): void;
  /** The agent has not had this signal yet. */
  deliver(signal: NodeJS.Signals): void;
}

export function exitCodeOfSignal(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}

/** Calls back for each signal that asks aac to end. Returns the function that stops listening. */
export function onEndingSignal(listener: (signal: NodeJS.Signals) => void): () => void {
  return listen(process.platform === 'win32' ? ['SIGINT', 'SIGBREAK', 'SIGHUP'] : ENDING, listener);
}

/**
 * Keeps a signal from ending aac before its run is closed. It aborts what is returned, with its name as the reason.
 * Unless something else is listening, aac has only a few seconds more, so that a stuck one can be left.
 */
export function catchInterruption(): AbortSignal {
  const interruption = new AbortController();
  onEndingSignal((signal) => {
    if (process.listenerCount(signal) === 1)
      setTimeout(() => process.exit(exitCodeOfSignal(signal)), CLOSING_MS).unref();
    interruption.abort(signal);
  });
  return interruption.signal;
}

/** Passes each signal to the agent exactly once. Returns the function that stops doing so. */
export function forwardSignals({ received, deliver }: SignalHandlers): () => void {
  // The console already gives Ctrl-C to every process that is attached to it.
  if (process.platform === 'win32') return onEndingSignal(received);
  let witness = hasTerminal() ? startWitness() : undefined;
  const stopListening = listen([...ENDING, ...PASSING], (signal) => {
    if (ENDING.includes(signal)) received(signal);
    const current = witness;
    if (current === undefined || (signal !== 'SIGINT' && signal !== 'SIGQUIT')) return deliver(signal);
    setTimeout(() => {
      if (current.signalCode !== signal) deliver(signal);
      if (witness === current && current.signalCode !== null) witness = startWitness();
    }, WITNESS_WAIT_MS);
  });
  return () => {
    stopListening();
    witness?.stdin?.destroy();
    witness = undefined;
  };
}

/**
 * Ctrl-C goes to the whole process group, so the agent has it already, and a second one would mean "quit now".
 * Node cannot tell who sent a signal, but an idle process in the group dies of exactly those that the group got.
 */
function startWitness(): Subprocess {
  // Without a witness, every signal is forwarded.
  const options = { stdio: ['pipe', 'ignore', 'ignore'], reject: false, cleanup: false } as const;
  const witness = execa('/bin/sh', ['-c', 'ulimit -c 0; trap "" HUP; exec cat'], options);
  witness.unref();
  return witness;
}

function listen(wanted: readonly NodeJS.Signals[], listener: (signal: NodeJS.Signals) => void): () => void {
  const signals = wanted.filter((signal) => signal !== 'SIGHUP' || !ignoresHangUp());
  for (const signal of signals) process.on(signal, listener);
  return () => {
    for (const signal of signals) process.off(signal, listener);
  };
}
