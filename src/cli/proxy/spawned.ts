import type { Command } from '../../../protocol/bridge.js';
import type { RunContext } from '../../runs/context.js';
import { remainingLimits } from '../../runs/remaining-limits.js';
import { superviseAgent } from '../../supervisor/supervise.js';
import { startProgram } from '../../system/child.js';
import { catchInterruption, exitCodeOfSignal, forwardSignals } from '../../system/signals.js';
import { note } from '../output.js';
import { MAX_QUOTA_WAITS, waitForQuota } from '../quota-wait.js';
import type { ProxyFlags } from './options.js';
import { proxiedRuns } from './proxied-run.js';

/** Starts the agent under aac, and gives the exit code. */
export async function proxyCommand(
  given: RunContext,
  first: Command,
  flags: ProxyFlags,
  title?: string,
): Promise<number> {
  const interruption = catchInterruption();
  const open = proxiedRuns(flags);
  let [context, command] = [given, first];
  for (let waits = 0; ; waits += 1) {
    const stdin = waits === 0 ? process.stdin : undefined;
    const { exitCode, summary, resume } = await open({
      context,
      source: 'proxy',
      command,
      title,
      carry: (run, attachments) =>
        superviseAgent(run, { ...attachments, command, stdin, interruption, steer: flags.steer === true }),
    });
    const mayWait = flags['wait-for-quota'] && waits < MAX_QUOTA_WAITS;
    const hasWaited = mayWait && (await waitForQuota(summary, resume !== undefined, interruption));
    if (!hasWaited || resume === undefined) return exitCode;
    if (interruption.aborted) return exitCodeOfSignal(interruption.reason);
    context = { ...context, config: { ...context.config, limits: remainingLimits(context.config.limits, summary) } };
    command = resume;
  }
}

/** `AAC_DISABLE=1`: the command runs as if aac were not there. */
export async function runUntouched(command: Command): Promise<number> {
  const stdio = ['inherit', 'inherit', 'inherit'] as const;
  // The listeners come first, or a signal just after the start would end aac and leave the agent running.
  forwardSignals({
    received: () => undefined,
    deliver: (signal) => 'process' in program && program.process.kill(signal),
  });
  const program = startProgram({ command, cwd: process.cwd(), env: process.env, stdio });
  if (program instanceof Promise) {
    const { exitCode, message } = await program;
    note(message);
    return exitCode;
  }
  return (await program.exited).code;
}
