import { hostname } from 'node:os';
import type { Decision } from '../../protocol/decision.js';
import type { ReceiptStatus } from '../../protocol/events.js';
import type { Summary } from '../../protocol/summary.js';
import type { LogEvent } from '../controller/log.js';
import { isAlive } from '../system/process-table.js';
import { SetupError } from '../system/setup-error.js';
import type { Database } from './database.js';
import { SLOT_MS } from './ledger-schema.js';
import type { RunSource } from './ledger-writer.js';

/** A live run writes at least every few seconds, so after this long its process ID has been reused. */
const SILENT_FOR_DEAD_MS = 120_000;
/** A run that hooks feed has no process, and a harness that is killed sends no last hook. Its next hook revives it. */
const SILENT_FOR_GONE_MS = 3_600_000;

export interface StoredRun {
  key: number;
  id: string;
  parent: string | null;
  source: RunSource;
  bridge: string;
  conversation: string | null;
  command: string | null;
  goal: string | null;
  project: string;
  repository: string;
  /** A run whose process died is `interrupted`. */
  status: Summary['status'] | 'running';
  started_at: number;
  seen_at: number;
  ended_at: number | null;
  /** As of `seen_at`. */
  summary: Summary | null;
  /** Its events and decisions are gone; its spend and summary are not. */
  pruned: boolean;
}

export interface StoredDecision extends Decision {
  /** Grows over the whole store. */
  position: number;
  run: string;
  seq: number;
  /** The place in its run, from 1, of the event that led to it. */
  event: number;
  ts: number;
  latency_ms: number;
  receipt: ReceiptStatus;
  receipt_detail: string | null;
  /** A stop that aac carried out itself, whatever the receipt says. */
  enforced?: true;
}

type RunRow = Omit<StoredRun, 'summary' | 'pruned'> & {
  summary: string | null;
  pruned: number;
  host: string;
  pid: number | null;
};

const RUN_COLUMNS = `key, id, parent, source, bridge, conversation, command, goal, project, repository, status,
  started_at, seen_at, ended_at, summary, pruned, host, pid`;

/** The latest runs, newest first. */
export function listRuns(db: Database, limit: number): StoredRun[] {
  return db
    .prepare<[number], RunRow>(`SELECT ${RUN_COLUMNS} FROM runs ORDER BY started_at DESC, key DESC LIMIT ?`)
    .all(limit)
    .map(toRun);
}

/** The run with this ID, or with the only ID that starts so; `last` is the latest, or its task. */
export function findRun(db: Database, name: string): StoredRun {
  const byPrefix = db.prepare<[object], RunRow>(
    `SELECT ${RUN_COLUMNS} FROM runs WHERE id >= @name AND id < @name || '~' ORDER BY id LIMIT 2`,
  );
  const [run, other] =
    name === 'last' ? listRuns(db, 1).map((latest) => ownerOf(db, latest)) : byPrefix.all({ name }).map(toRun);
  if (run === undefined) throw new SetupError(`there is no run ${name}; \`aac status\` lists them`);
  if (other !== undefined && run.id !== name)
    throw new SetupError(`several runs start with ${name}; give more of the ID`);
  return run;
}

/** The runs that are under way. */
export function liveRuns(db: Database): StoredRun[] {
  return db
    .prepare<[number], RunRow>(`SELECT ${RUN_COLUMNS} FROM runs WHERE status = 'running' AND seen_at >= ?`)
    .all(Date.now() - SILENT_FOR_GONE_MS)
    .map(toRun)
    .filter(({ status }) => status === 'running');
}

/** The attempts of a task, and the runs that resumed it with theirs. */
export function descendantsOf(db: Database, run: StoredRun): StoredRun[] {
  return db
    .prepare<[object], RunRow>(`
      WITH RECURSIVE family (member) AS (
        SELECT @id UNION SELECT id FROM family CROSS JOIN runs ON parent = member WHERE source IN ('task', 'trial')
      )
      SELECT ${RUN_COLUMNS} FROM family CROSS JOIN runs ON id = member WHERE id != @id ORDER BY key`)
    .all({ id: run.id })
    .map(toRun);
}

/** For an attempt, the run that decided on it. */
function ownerOf(db: Database, run: StoredRun): StoredRun {
  if (!isAttempt(run)) return run;
  const row = db.prepare<[string | null], RunRow>(`SELECT ${RUN_COLUMNS} FROM runs WHERE id = ?`).get(run.parent);
  return row ? toRun(row) : run;
}

export function isAttempt({ source, bridge, parent }: Pick<StoredRun, 'source' | 'bridge' | 'parent'>): boolean {
  return (source === 'task' || source === 'trial') && bridge !== 'task' && parent !== null;
}

export function requestStop(db: Database, run: StoredRun): void {
  db.prepare('UPDATE runs SET stop_requested = 1 WHERE key = ?').run(run.key);
}

export function* eventsOf(db: Database, run: StoredRun): Generator<LogEvent> {
  const events = db.prepare<[number], string>('SELECT data FROM events WHERE run = ? ORDER BY seq').pluck();
  for (const batch of events.iterate(run.key)) yield* JSON.parse(batch) as LogEvent[];
}

/** The last `limit` decisions after a position, or the `earliest`, oldest first. A limit of -1 is none. */
export function listDecisions(
  db: Database,
  filter: { run?: StoredRun; after?: number; limit: number; earliest?: boolean },
): StoredDecision[] {
  const rows = db
    .prepare<[object], Omit<StoredDecision, keyof Decision | 'enforced'> & { data: string; enforced: number | null }>(`
      SELECT d.id AS position, runs.id AS run, d.seq, d.event, d.ts, d.latency_ms, d.data,
        coalesce(r.status, 'advisory') AS receipt, r.detail AS receipt_detail,
        d.action = 'STOP' AND runs.summary ->> 'stop_reason' IN (d.data ->> 'reason', 'loop', 'policy') AS enforced
      FROM decisions d CROSS JOIN runs ON runs.key = d.run LEFT JOIN receipts r ON r.run = d.run AND r.decision = d.seq
      WHERE d.id > @after ${filter.run ? 'AND d.run = @run ORDER BY d.seq' : 'ORDER BY d.id'}
      ${filter.earliest ? 'ASC' : 'DESC'} LIMIT @limit`)
    .all({ after: filter.after ?? 0, run: filter.run?.key, limit: filter.limit });
  if (!filter.earliest) rows.reverse();
  return rows.map(({ data, enforced, ...row }) => ({
    ...row,
    ...(JSON.parse(data) as Decision),
    enforced: enforced ? true : undefined,
  }));
}

/** Dollars since the start of a day. With unpriced requests it is a lower bound. */
export function spendSince(db: Database, since: number): { usd: number; unpriced_requests: number } {
  const query = `SELECT total(usd) AS usd, total(unpriced) AS unpriced_requests FROM spend WHERE slot >= ? / ${SLOT_MS}`;
  return (
    db.prepare<[number], { usd: number; unpriced_requests: number }>(query).get(since) ?? {
      usd: 0,
      unpriced_requests: 0,
    }
  );
}

function toRun({ host, pid, summary, pruned, ...columns }: RunRow): StoredRun {
  const row = { ...columns, pruned: pruned === 1 };
  const isSilent = Date.now() - row.seen_at > (pid === null ? SILENT_FOR_GONE_MS : SILENT_FOR_DEAD_MS);
  const isDead = row.status === 'running' && (isSilent || (pid !== null && host === hostname() && !isAlive(pid)));
  const stored = summary === null ? null : (JSON.parse(summary) as Summary);
  if (!isDead) return { ...row, summary: stored };
  // A program that uses the library may die of the very error with which aac stopped it.
  const status: Summary['status'] = stored?.stop_reason ? 'stopped' : 'interrupted';
  return { ...row, status, summary: stored && { ...stored, status, tokens: { ...stored.tokens, complete: false } } };
}
