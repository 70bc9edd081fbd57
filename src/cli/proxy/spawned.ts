import { spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from '../../../protocol/bridge.js';
import { codeOf } from '../../errors/setup-error.js';
import type { RunContext } from '../../runs/context.js';
import { remainingLimits } from '../../runs/remaining-limits.js';
import { superviseAgent } from '../../supervisor/supervise.js';
import { exitCodeOfSignal } from '../../system/signals.js';
import { formatTime } from '../../text/units.js';
import { note } from '../output.js';
import type { ProxyFlags } from './options.js';
import { proxiedRuns } from './proxied-run.js';

/** A provider's clock and ours may differ a little. */
const AFTER_RESET_MS = 2000;
const MAX_QUOTA_WAITS = 10;

/** Starts the agent under aac, and gives the exit code. */
export async function proxyCommand(
  given: RunContext,
  first: Command,
  flags: ProxyFlags,
  title?: string,
): Promise<number> {
  const open = proxiedRuns(flags);
  let [context, command] = [given, first];
  for (let waits = 0; ; waits += 1) {
    const stdin = waits === 0 ? process.stdin : undefined;
    const { exitCode, summary, resume } = await open({
      context,
      source: 'proxy',
      command,
      title,
      carry: (run, attachments) => superviseAgent(run, { ...attachments, command, stdin, steer: flags.steer === true }),
    });
    const isQuota = summary.stop_reason === 'quota' || summary.stop_reason === 'max_quota';
    if (!flags['wait-for-quota'] || !isQuota || waits >= MAX_QUOTA_WAITS) return exitCode;
    const resetsAt = summary.stop?.resets_at;
    if (resetsAt === undefined || resume === undefined) {
      note(`cannot wait for the quota: the harness gave no ${resume ? 'reset time' : 'conversation to resume'}`);
      return exitCode;
    }
    note(`waiting until ${formatTime(resetsAt)} for the plan's quota, then resuming`);
    await sleep(Math.max(0, resetsAt - Date.now()) + AFTER_RESET_MS);
    context = { ...context, config: { ...context.config, limits: remainingLimits(context.config.limits, summary) } };
    command = resume;
  }
}

/** `AAC_DISABLE=1`: the command runs as if aac were not there. */
export function runUntouched([file = '', ...args]: Command): number {
  const { status, signal, error } = spawnSync(file, args, { stdio: 'inherit' });
  if (error) note(`${file}: ${error.message}`);
  if (error) return codeOf(error) === 'ENOENT' ? 127 : 126;
  return signal ? exitCodeOfSignal(signal) : (status ?? 0);
}
