import { hash } from 'node:crypto';
import { isAbsolute } from 'node:path';
import type { Summary } from '../../../protocol/summary.js';
import type { Tokens } from '../../../protocol/tokens.js';
import { accountOf, type CostBasis, deposit, tallyOf } from '../../controller/meter.js';
import type { Database } from '../../store/database.js';
import { runAdder } from '../../store/ledger-writer.js';
import type { Payer } from '../../store/usage-writer.js';
import { createSnapshot, type RunSnapshot, summarise } from '../../supervisor/loop/summarise.js';
import { homeOfWorktree } from '../../system/repository.js';
import type { Facts, LoggedCharge } from './log-meter.js';

/** A live run shows that it is alive at least this often. */
const HEARTBEAT_MS = 10_000;
const UNKNOWN_PROJECT = '(unknown)';

interface LiveRun {
  key: number;
  id: string;
  started_at: number;
  until: number;
}

interface Change {
  key: number;
  facts: Facts;
  toolCalls: number;
}

type Sums = Tokens & Record<'requests' | 'usd' | 'first' | 'last', number> & { model: string; basis: CostBasis };

/** Says whose an imported charge is: the live run's that was under way at the time, or else its conversation's own. */
export class ImportedRuns {
  readonly #live = new Map<string, LiveRun[]>();
  readonly #changes = new Map<string, Change>();
  readonly #addRun;
  readonly #statements;

  constructor(db: Database) {
    this.#addRun = runAdder(db);
    this.#statements = {
      live: db.prepare<[object], LiveRun>(`
        SELECT key, id, started_at, coalesce(ended_at, seen_at + ${HEARTBEAT_MS}) AS until FROM runs
        WHERE source != 'import' AND key IN (
          SELECT key FROM runs WHERE conversation = @conversation AND bridge = @harness
          UNION SELECT run FROM usage WHERE conversation = @conversation AND harness = @harness)
        ORDER BY started_at DESC`),
      find: db.prepare<[string], { key: number; summary: string | null }>('SELECT key, summary FROM runs WHERE id = ?'),
      sums: db.prepare<[number], Sums>(`
        SELECT model, basis, total(remainder = 0) AS requests, total(input) AS input, total(cache_read) AS cache_read,
          total(cache_write) AS cache_write, total(cache_write_1h) AS cache_write_1h, total(output) AS output,
          total(reasoning) AS reasoning, total(usd) AS usd, min(ts) AS first, max(ts) AS last
        FROM usage WHERE run = ? GROUP BY model, basis ORDER BY first`),
      update: db.prepare(`
        UPDATE runs SET bridge = @harness, conversation = @conversation, goal = coalesce(goal, @goal), status = 'completed',
          started_at = @first, seen_at = @last, ended_at = @last, summary = @summary WHERE key = @key`),
      place: db.prepare("UPDATE runs SET project = @cwd, repository = 'path:' || @cwd WHERE key = @key"),
      remove: db.prepare('DELETE FROM runs WHERE key = ?'),
    };
  }

  /** For a charge that is about to be stored. */
  payerOf(harness: string, { account: conversation, ts, facts, toolCalls }: LoggedCharge): Payer {
    const name = nameOf(harness, conversation);
    const runs = this.#live.get(name) ?? this.#statements.live.all({ harness, conversation });
    this.#live.set(name, runs);
    const live = runs.find((run) => run.started_at <= ts && ts <= run.until);
    if (live) return { key: live.key, id: live.id, harness, source: 'import' };

    const change = this.#changes.get(name) ?? { key: this.#open(idOf(name), facts, ts), facts: {}, toolCalls: 0 };
    change.facts.goal ??= facts.goal;
    change.facts.billing ??= facts.billing;
    change.toolCalls += toolCalls;
    this.#changes.set(name, change);
    return { key: change.key, id: conversation, harness, source: 'import' };
  }

  /** Brings the summary of a conversation's own run up to date, if it has one. It ends a transaction's work on it. */
  summarise(harness: string, conversation: string, gaps: string[]): void {
    const name = nameOf(harness, conversation);
    const [id, change] = [idOf(name), this.#changes.get(name)];
    this.#changes.delete(name);
    this.#live.delete(name);
    const run = this.#statements.find.get(id);
    if (run === undefined) return;
    const sums = this.#statements.sums.all(run.key);
    if (sums.length === 0) {
      this.#statements.remove.run(run.key);
      return;
    }
    const before = JSON.parse(run.summary ?? '{}') as Partial<Summary>;
    const snapshot = snapshotOf(sums);
    const { state } = snapshot;
    state.session.bridge = harness;
    state.mainId = conversation;
    state.gaps = new Set(gaps);
    state.toolCalls = (before.tool_calls ?? 0) + (change?.toolCalls ?? 0);
    state.offered.billing = change?.facts.billing ?? before.billing;
    const summary = summarise(id, snapshot, { exitCode: null }, 0);
    const times = { first: state.startedAt, last: state.now };
    const row = { key: run.key, harness, conversation, goal: change?.facts.goal ?? null, ...times };
    this.#statements.update.run({ ...row, summary: JSON.stringify(summary) });
  }

  #open(id: string, { cwd = UNKNOWN_PROJECT }: Facts, startedAt: number): number {
    const known = this.#statements.find.get(id)?.key;
    if (known !== undefined) return known;
    const key = this.#addRun({ id, source: 'import', cwd, startedAt });
    // A folder of another system would be looked for below the current one, and get that one's repository.
    if (!isAbsolute(cwd)) this.#statements.place.run({ key, cwd: homeOfWorktree(cwd) });
    return key;
  }
}

/** What a live run that had made these requests would know. */
function snapshotOf(sums: Sums[]): RunSnapshot {
  const snapshot = createSnapshot();
  const { state } = snapshot;
  for (const row of sums) {
    deposit(state.meter, tallyOf(accountOf(state.meter, ''), row.model), row, row.usd, row.basis);
    state.meter.requests += row.requests;
  }
  state.startedAt = Math.min(...sums.map(({ first }) => first));
  state.now = Math.max(...sums.map(({ last }) => last));
  return snapshot;
}

function nameOf(harness: string, conversation: string): string {
  return `${harness}\n${conversation}`;
}

/** The same on every machine, and shaped like any other run's. */
function idOf(name: string): string {
  return hash('sha256', name).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
}
