import { randomUUID } from 'node:crypto';
import { toTokens } from '../../protocol/tokens.js';
import type { Charge } from '../../src/controller/meter.js';
import { openDatabase } from '../../src/store/database.js';
import { openLedger, type RunIdentity } from '../../src/store/ledger-writer.js';
import { TASKS_SCHEMA } from '../../src/store/task-records/schema.js';
import { writeTask } from '../../src/store/task-records/write.js';
import { createSnapshot, summarise } from '../../src/supervisor/loop/summarise.js';
import { attemptRecords, taskRecord } from '../../test/tasks/records.js';

const SPAN_MS = 29 * 86_400_000;
const REQUESTS = 10;
const MODELS = ['claude-haiku-4-5', 'claude-sonnet-4-5', 'claude-opus-4-5'];

/** A store with this many runs of the last 30 days, to which more can be added. Every fifth piece of work is a task. */
export function growingStore(home: string, runs: number): { addWork(): void; close(): void } {
  const [ledger, db] = [openLedger(home), openDatabase(home, TASKS_SCHEMA)];
  let [pieces, written] = [0, 0];

  const addRun = (bridge: string, startedAt: number, identity: Partial<RunIdentity> = {}): string => {
    const [id, model] = [randomUUID(), MODELS[written % MODELS.length]];
    const spend = Array.from({ length: bridge === 'task' ? 0 : REQUESTS }, (_, step): Charge => {
      const tokens = toTokens({ input: 9, cache_read: 20_000 + 700 * step, cache_write: 700, output: 200 });
      const waste = step === written % 40 ? ({ kind: 'loop', share: 1 } as const) : undefined;
      const cost = { usd: (1 + (written % 97)) / 1000, basis: 'estimated' } as const;
      return {
        ts: startedAt + step * 5000,
        account: id,
        model,
        request: `r${step}`,
        remainder: false,
        tokens,
        ...cost,
        waste,
      };
    });
    ledger.write({
      ...{ events: [], decisions: [], receipts: [], spend, isLast: true, now: startedAt + 60_000 },
      run: { id, source: 'proxy', cwd: `/projects/${pieces % 8}`, startedAt, ...identity },
      goal: `Do chore ${pieces} in the export`,
      summary: { ...summarise(id, createSnapshot(), { exitCode: 0 }, 0), bridge, models: [model] },
    });
    written += 1;
    return id;
  };
  const addWork = (startedAt = Date.now() - 60_000): void => {
    pieces += 1;
    if (pieces % 5 !== 0) return void addRun(pieces % 2 ? 'claude' : 'codex', startedAt);
    const id = addRun('task', startedAt, { source: 'task' });
    const run = addRun('claude', startedAt, { source: 'task', parent: id });
    const task = taskRecord({
      id,
      goal: `Do chore ${pieces}`,
      started_at: startedAt,
      saved_usd: 1,
      overhead_usd: 0.01,
    });
    writeTask(db, task, attemptRecords(id, { run, verdict: pieces % 2 ? 'PASS' : 'FAIL' }));
  };

  while (written < runs) addWork(Math.round(Date.now() - SPAN_MS * (1 - written / runs)));
  return {
    addWork,
    close() {
      ledger.close();
      db.close();
    },
  };
}
