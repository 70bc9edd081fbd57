import { spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { isAlive, processesOf, sampleTree, unlessGone } from './process-table.js';

const POLL_MS = 20;
const YOUNG_MS = 500;
const KILL_ROUNDS = 50;

/**
 * All the processes of one run. The agent shares aac's process group, so that it keeps the terminal; its descendants
 * are therefore found by ancestry and by a mark in their environment, not by a group.
 */
export class ProcessTree {
  #startedAt = Number.NEGATIVE_INFINITY;

  static ofNewChild(run: string, pid: number): ProcessTree {
    const tree = new ProcessTree(run, pid);
    tree.#startedAt = performance.now();
    return tree;
  }

  constructor(
    private readonly run: string,
    private readonly root: number,
    private known: Set<string> = new Set(),
  ) {}

  /** Notes the current descendants, to know them later if they clear their environment and lose their parent. */
  sample(): string[] {
    const roots = [...this.known].flatMap((identity) => {
      const tree = sampleTree(Number.parseInt(identity, 10));
      return tree[0]?.identity === identity ? tree : [];
    });
    const entries = this.known.size === 0 ? sampleTree(this.root) : roots;
    if (entries.length > 0) this.known = new Set(entries.map((entry) => entry.identity));
    return [...this.known];
  }

  /** Returns how many processes there were. Signal 0 only counts them. */
  signal(signal: NodeJS.Signals | 0): number {
    if (process.platform === 'win32') return this.#signalOnWindows(signal);
    const members = processesOf(this.run, this.known, this.#lowestPid());
    for (const { pid, identity } of members) {
      this.known.add(identity);
      unlessGone(() => process.kill(pid, signal));
    }
    return members.length;
  }

  /** SIGTERM, then SIGKILL for whatever outlasts the grace period. */
  async end(graceMs: number): Promise<void> {
    if (this.signal('SIGTERM') === 0) return;
    const deadline = performance.now() + graceMs;
    while (performance.now() < deadline) {
      await sleep(POLL_MS);
      if (this.signal(0) === 0) return;
    }
    // A process can fork between being listed and being killed.
    for (let round = 0; round < KILL_ROUNDS && this.signal('SIGKILL') > 0; round += 1) await sleep(POLL_MS);
  }

  /** A young tree's IDs cannot have gone all the way round, which spares a short run the reading of every process. */
  #lowestPid(): number {
    return performance.now() - this.#startedAt < YOUNG_MS ? this.root : 0;
  }

  #signalOnWindows(signal: NodeJS.Signals | 0): number {
    if (!isAlive(this.root)) return 0;
    const force = signal === 'SIGKILL' ? ['/F'] : [];
    if (signal !== 0) spawnSync('taskkill', ['/PID', String(this.root), '/T', ...force], { windowsHide: true });
    return 1;
  }
}
