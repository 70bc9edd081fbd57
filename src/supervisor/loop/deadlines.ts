import { isBetweenTurns } from '../../controller/advance.js';
import { allConversations, runningMs } from '../../controller/state.js';
import { awakeClock, onResume } from '../../system/processes/suspension.js';
import { type Run, steadyClock } from './run.js';

/** Timers overflow above this. */
const MAX_DELAY_MS = 2 ** 31 - 1;
const MIN_DELAY_MS = 5;
/** How long an agent that is over a cap has to show that its work is done. */
const FINISHING_MS = 2000;

export interface Deadlines {
  /** The agent has shown a sign of life, or is waiting for aac. */
  touch(): void;
  cancel(): void;
}

/** Time reaches the controller as a tick, and only when a limit may be due. */
export function watchDeadlines(run: Run, isWaitingForUs: () => boolean = () => false): Deadlines {
  const { max_time = Number.POSITIVE_INFINITY, max_idle = Number.POSITIVE_INFINITY } = run.state.config.limits;
  let lastActive = awakeClock();
  let timer: NodeJS.Timeout | undefined;
  const msUntilDue = (): number => {
    // This comes first, because it is what notices a suspension.
    const idleMs = awakeClock() - lastActive;
    return Math.min(max_idle - idleMs, max_time - runningMs({ ...run.state, now: steadyClock() }));
  };

  const schedule = (): void => {
    if (run.state.stop || !Number.isFinite(msUntilDue())) return;
    timer = setTimeout(check, Math.min(MAX_DELAY_MS, Math.max(MIN_DELAY_MS, msUntilDue())));
  };
  const check = (): void => {
    if (isWaitingForUs()) lastActive = awakeClock();
    if (msUntilDue() <= 0) {
      const idle_ms = Math.round(awakeClock() - lastActive);
      run.record({ type: 'tick', idle_ms });
      if (idle_ms >= max_idle) lastActive = awakeClock();
    }
    schedule();
  };
  schedule();
  const hasTimeLimit = Number.isFinite(Math.min(max_time, max_idle));
  const stopWatchingPauses = onResume((ms) => hasTimeLimit && run.record({ type: 'suspended', ms }));
  const stopWatchingCaps = watchCrossedCaps(run);
  return {
    touch: () => {
      lastActive = awakeClock();
    },
    cancel() {
      clearTimeout(timer);
      stopWatchingPauses();
      stopWatchingCaps();
    },
  };
}

function watchCrossedCaps(run: Run): () => void {
  let timer: NodeJS.Timeout | undefined;
  const check = (): void => {
    timer = undefined;
    const isDone = isBetweenTurns(run.state) || allConversations(run.state).some((c) => c.allowedToFinish);
    if (!isDone && !run.state.stop) run.record({ type: 'tick', idle_ms: 0 });
  };
  const unwatch = run.watch({
    name: 'clock',
    logged({ stopWaits }) {
      if (stopWaits) timer ??= setTimeout(check, FINISHING_MS);
    },
  });
  return () => {
    clearTimeout(timer);
    unwatch();
  };
}
