const BEAT_MS = 100;
/** A shorter gap may be only a busy machine. */
const SHORTEST_SUSPENSION_MS = 600;

const listeners = new Set<(suspendedMs: number) => void>();
let lastBeat: { at: number; cpu: NodeJS.CpuUsage } | undefined;
let suspendedMs = 0;

/**
 * A clock in milliseconds that stands still while aac is suspended, as by Ctrl-Z. No signal tells of that in time:
 * SIGSTOP cannot be caught, and overdue timers run before SIGCONT is heard. So it shows as a gap in a steady beat,
 * during which aac used no CPU.
 */
export function awakeClock(): number {
  const now = performance.now();
  if (lastBeat === undefined) setInterval(awakeClock, BEAT_MS).unref();
  if (lastBeat === undefined || now - lastBeat.at >= BEAT_MS / 2) beat(now);
  return now - suspendedMs;
}

/** Calls back after each suspension, with its length. Returns the function that stops doing so. */
export function onResume(listener: (suspendedMs: number) => void): () => void {
  awakeClock();
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** A timer that goes by `awakeClock`. Returns the function that cancels it. */
export function afterAwakeTime(ms: number, action: () => void): () => void {
  const dueAt = awakeClock() + ms;
  const check = (): void => {
    const left = dueAt - awakeClock();
    if (left > 0) timer = setTimeout(check, left);
    else action();
  };
  let timer = setTimeout(check, ms);
  return () => clearTimeout(timer);
}

function beat(now: number): void {
  const before = lastBeat;
  lastBeat = { at: now, cpu: process.cpuUsage() };
  if (before === undefined) return;
  const busyMs = (lastBeat.cpu.user + lastBeat.cpu.system - before.cpu.user - before.cpu.system) / 1000;
  const gapMs = Math.round(now - before.at - busyMs);
  if (gapMs < SHORTEST_SUSPENSION_MS) return;
  suspendedMs += gapMs;
  for (const listener of listeners) listener(gapMs);
}
