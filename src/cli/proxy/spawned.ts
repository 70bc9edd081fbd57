import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from '../../../protocol/bridge.js';
import type { RunContext } from '../../runs/context.js';
import { remainingLimits } from '../../runs/remaining-limits.js';
import { superviseAgent } from '../../supervisor/supervise.js';
import { codeOf } from '../../system/setup-error.js';
import { catchInterruption, exitCodeOfSignal, forwardSignals } from '../../system/signals.js';
import { formatTime } from '../../system/text/units.js';
import { note } from '../output.js';
import type { ProxyFlags } from './options.js';
import { proxiedRuns } from './proxied-run.js';

/** A provider's clock and ours may differ a little. */
const AFTER_RESET_MS = 2000;
const MAX_QUOTA_WAITS = 10;
/** Timers stand still while a laptop sleeps, so the clock is read again this often. */
const CLOCK_CHECK_MS = 30_000;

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
    const isQuota = summary.stop_reason === 'quota' || summary.stop_reason === 'max_quota';
    if (!flags['wait-for-quota'] || !isQuota || interruption.aborted || waits >= MAX_QUOTA_WAITS) return exitCode;
    const resetsAt = summary.stop?.resets_at;
    if (resetsAt === undefined || resume === undefined) {
      note(`cannot wait for the quota: the harness gave no ${resume ? 'reset time' : 'conversation to resume'}`);
      return exitCode;
    }
    note(`waiting until ${formatTime(resetsAt)} for the plan's quota, then resuming`);
    await waitUntil(Math.max(resetsAt, Date.now()) + AFTER_RESET_MS, interruption);
    if (interruption.aborted) return exitCodeOfSignal(interruption.reason);
    context = { ...context, config: { ...context.config, limits: remainingLimits(context.config.limits, summary) } };
    command = resume;
  }
}

/** `AAC_DISABLE=1`: the command runs as if aac were not there. */
export function runUntouched([file = '', ...args]: Command): Promise<number> {
  const child = spawn(file, args, { stdio: 'inherit' });
  forwardSignals({ received: () => undefined, deliver: (signal) => child.kill(signal) });
  return new Promise((resolve) => {
    child.once('exit', (code, signal) => resolve(signal ? exitCodeOfSignal(signal) : (code ?? 0)));
    child.once('error', (error) => {
      note(`${file}: ${error.message}`);
      resolve(codeOf(error) === 'ENOENT' ? 127 : 126);
    });
  });
}

async function waitUntil(time: number, signal: AbortSignal): Promise<void> {
  while (Date.now() < time && !signal.aborted) {
    // It rejects only when it is aborted.
    await sleep(Math.min(time - Date.now(), CLOCK_CHECK_MS), undefined, { signal }).catch(() => undefined);
  }
}
