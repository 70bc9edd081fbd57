// Only the command does this: the library leaves its host's flags alone. V8 refuses its cached code once a flag has
// changed, and the price catalog loads late, so each flag waits until the start is over.

import type { Run } from '../supervisor/loop/run.js';
import { isKeepingCompiledCode } from '../system/package/load-cached.js';

const BUSY_CPU_MICROSECONDS = 600_000;
const CHECK_MS = 100;
const EVENTS_IN_A_LONG_RUN = 50;

/** Left to itself, V8 lets a long stream's garbage grow to four times what is in use. */
export function keepHeapSmallOnceBusy(): void {
  const timer = setInterval(() => {
    if (process.cpuUsage().user < BUSY_CPU_MICROSECONDS) return;
    clearInterval(timer);
    void setFlags('--heap-growing-percent=30');
  }, CHECK_MS).unref();
}

/**
 * Node 20 is slow to optimise code, which costs a flood a twentieth of its time. Later versions have a quicker compiler
 * in between, and would print an error for this flag.
 */
export function warmUpOnceLong(run: Run): void {
  if (!process.versions.node.startsWith('20.')) return;
  const unwatch = run.watch({
    name: 'tuning',
    logged({ seq }): void {
      if (seq < EVENTS_IN_A_LONG_RUN) return;
      unwatch();
      void setFlags('--interrupt-budget=12000');
    },
  });
}

/** Only for flags that V8 reads anew each time. Changing those for its marking threads crashes a running process. */
async function setFlags(flags: string): Promise<void> {
  if (!isKeepingCompiledCode()) (await import('node:v8')).setFlagsFromString(flags);
}
