import { setTimeout as sleep } from 'node:timers/promises';
import { HAS_PROC, isAlive, type ProcessEntry } from '../process-table.js';
import { linux } from './linux.js';
import { macos } from './macos.js';
import type { Family, KnownProcess, ProcessSystem } from './process-system.js';
import { windows } from './windows.js';

const POLL_MS = 20;
const YOUNG_MS = 500;
const KILL_ROUNDS = 50;

export const THIS_SYSTEM: ProcessSystem = process.platform === 'win32' ? windows : HAS_PROC ? linux : macos;

const unended = new Set<ProcessTree>();

/**
 * All the processes of one run. The agent shares aac's process group, so that it keeps the terminal. Its descendants
 * are therefore found by ancestry, by having been seen before, and by what the system can tell of an orphan.
 */
export class ProcessTree {
  /** The root was suspended at the last look. */
  isRootStopped = false;
  #startedAt = Number.NEGATIVE_INFINITY;

  static ofNewChild(run: string, pid: number, system = THIS_SYSTEM): ProcessTree {
    const tree = new ProcessTree(run, { pid, startedAt: 0 }, [], system);
    tree.#startedAt = performance.now();
    return tree;
  }

  /** Takes over from the process whose tree gave these `words`. */
  static fromWords(run: string, words: readonly string[]): ProcessTree | undefined {
    const [root, ...known] = words.map((word) => {
      const [pid = 0, startedAt = 0] = word.split(':').map(Number);
      return { pid, startedAt };
    });
    return root && root.pid > 0 ? new ProcessTree(run, root, known, THIS_SYSTEM) : undefined;
  }

  private constructor(
    private readonly run: string,
    private root: KnownProcess,
    private known: readonly KnownProcess[],
    private readonly system: ProcessSystem,
  ) {
    unended.add(this);
  }

  get words(): string[] {
    return [this.root, ...this.known].map(({ pid, startedAt }) => `${pid}:${startedAt}`);
  }

  /** Notes the current descendants, to know them later when they have lost their parent. */
  async sample(): Promise<void> {
    const family = this.#family();
    const table = await this.system.glance(family);
    const isOvertaken = this.known !== family.known;
    if (table && !isOvertaken) this.#note(table);
  }

  /** Returns how many processes there were. Signal 0 only notes and counts them. */
  signal(signal: NodeJS.Signals | 0): number {
    const table = this.system.list(this.#lowestPid());
    const members = table ? this.#note(table) : [this.root].filter(({ pid }) => isAlive(pid));
    const pids = members.map(({ pid }) => pid);
    if (signal !== 0 && pids.length > 0) this.system.signal(pids, signal);
    return pids.length;
  }

  /** SIGTERM, then SIGKILL for whatever outlasts the grace period. */
  async end(graceMs: number): Promise<void> {
    const deadline = performance.now() + graceMs;
    let left = this.signal('SIGTERM');
    while (left > 0 && performance.now() < deadline) {
      await sleep(POLL_MS);
      left = this.signal(0);
    }
    // A process can fork between being listed and being killed.
    for (let round = 0; left > 0 && round < KILL_ROUNDS; round += 1) {
      left = this.signal('SIGKILL');
      await sleep(POLL_MS);
    }
    unended.delete(this);
  }

  #note(table: readonly ProcessEntry[]): readonly KnownProcess[] {
    const { pid, startedAt } = this.root;
    const root = table.find((entry) => entry.pid === pid && (startedAt === 0 || entry.startedAt === startedAt));
    this.root = root ?? this.root;
    this.isRootStopped = root?.isStopped ?? false;
    this.known = membersOf(this.#family(), table, this.system);
    return this.known;
  }

  #family(): Family {
    return { run: this.run, root: this.root, known: this.known, isAlone: unended.size === 1 };
  }

  /** A young tree's IDs cannot have gone all the way round, which spares a short run the reading of every process. */
  #lowestPid(): number {
    return performance.now() - this.#startedAt < YOUNG_MS ? this.root.pid : 0;
  }
}

/** The processes that were seen before, the orphans that the system can name, and the descendants of them all. */
function membersOf(family: Family, table: readonly ProcessEntry[], system: ProcessSystem): ProcessEntry[] {
  const starts = new Map([...family.known, family.root].map(({ pid, startedAt }) => [pid, startedAt]));
  const isOrphan = system.orphanTest(family, table);
  const others = table.filter(({ pid }) => pid !== process.pid);
  const members = new Set(others.filter((entry) => starts.get(entry.pid) === entry.startedAt || isOrphan(entry)));
  for (const { pid, startedAt } of members) {
    for (const entry of others) if (entry.parent === pid && entry.startedAt >= startedAt) members.add(entry);
  }
  return [...members];
}
