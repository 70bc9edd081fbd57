import type { Database } from '../../store/database.js';
import { rowInserter } from '../../store/insert-rows.js';
import { combined, createReconciler, hasSamePrompt, UPDATE_USAGE, type UsageRow } from '../../store/reconcile.js';
import { createSizeWriter } from '../../store/request-sizes.js';
import { insertUsage, usageRow } from '../../store/usage-writer.js';
import { type LogDoubts, storeDoubts } from './doubts.js';
import { ImportedRuns } from './imported-runs.js';
import type { LoggedCharge } from './log-meter.js';

/** An ID with this much randomness names one request in the world. `msg_1` does not. */
const GLOBAL_ID = /[a-z\d]{20}|[a-f\d]{8}(-[a-f\d]{4}){3}-[a-f\d]{12}/i;

export interface Written {
  /** Requests that the store did not have. */
  added: number;
  /** Requests that it had, from a live run or from another log. */
  known: number;
}

/** Stores a log's charges so that each request counts once. Call `write` inside a transaction. */
export class ChargeWriter {
  readonly #runs: ImportedRuns;
  readonly #doubts;
  /** By harness, the conversations whose doubts have changed since its last `write`. */
  readonly #doubted = new Map<string, string[]>();
  readonly #reconcile;
  readonly #writeSizes;
  readonly #statements;

  constructor(db: Database) {
    this.#runs = new ImportedRuns(db);
    this.#doubts = storeDoubts(db);
    this.#reconcile = createReconciler(db, 'import');
    this.#writeSizes = createSizeWriter(db);
    const select = (where: string) =>
      db.prepare<unknown[], UsageRow>(`SELECT * FROM usage WHERE harness = ? AND ${where}`);
    this.#statements = {
      own: select('request = ? AND conversation = ?'),
      loggedThen: select('request = ? AND logged_at = ?'),
      loggedEver: select('request = ? AND logged_at IS NOT NULL'),
      any: select('conversation = ? LIMIT 1'),
      insert: rowInserter(db, insertUsage),
      update: db.prepare(UPDATE_USAGE),
      remove: db.prepare('DELETE FROM usage WHERE id = ?'),
      relate: db.prepare(
        'INSERT INTO histories VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET until = max(until, excluded.until)',
      ),
      related: db
        .prepare<[string, string], string>('SELECT other FROM histories WHERE conversation = ? AND harness = ?')
        .pluck(),
      imported: db
        .prepare<[string, string], number>(
          "SELECT count(*) FROM usage WHERE conversation = ? AND harness = ? AND source = 'import' AND NOT remainder",
        )
        .pluck(),
    };
  }

  /** They show in the runs after the harness's next `write`. */
  writeDoubts(path: string, harness: string, found: LogDoubts): void {
    const doubted = this.#doubted.get(harness) ?? [];
    this.#doubted.set(harness, doubted.concat(this.#doubts.write(path, harness, found)));
  }

  write(harness: string, charges: readonly LoggedCharge[]): Written {
    const { relate, related, imported } = this.#statements;
    const conversations = new Set(charges.map(({ account }) => account));
    const countImported = (): number =>
      [...conversations].reduce((sum, id) => sum + (imported.get(id, harness) ?? 0), 0);
    const before = countImported();
    for (const conversation of conversations) relate.run(conversation, harness, conversation, 0);
    let requests = 0;
    for (const charge of charges) {
      if (charge.remainder) this.#writeTotal(harness, charge);
      else this.#writeRequest(harness, charge);
      requests += Number(!charge.remainder);
    }
    this.#writeSizes(harness, charges);
    const affected = new Set([...conversations].flatMap((conversation) => related.all(conversation, harness)));
    // A fork's totals rest on its original's rows, and either may come first here.
    const forks = [...affected].filter((conversation) => related.all(conversation, harness).length > 1);
    for (const conversation of [...forks, ...affected]) this.#reconcile(harness, conversation);
    for (const conversation of new Set([...affected, ...(this.#doubted.get(harness) ?? [])]))
      this.#runs.summarise(harness, conversation, this.#doubts.reasonsOf(harness, conversation));
    this.#doubted.delete(harness);
    const added = Math.max(0, countImported() - before);
    return { added, known: requests - added };
  }

  #writeRequest(harness: string, charge: LoggedCharge): void {
    const { own, relate, remove, update } = this.#statements;
    const { account, request, loggedAt, tokens, usd, basis, model, waste } = charge;
    const same = own.get(harness, request, account);
    const copy = same?.logged_at == null ? this.#copyOf(harness, charge) : undefined;
    const row = same ?? copy;
    if (row === undefined) {
      this.#insert(harness, charge);
      return;
    }
    if (copy) {
      const until = Math.max(loggedAt, copy.logged_at ?? 0);
      relate.run(account, harness, copy.conversation, until);
      relate.run(copy.conversation, harness, account, until);
      // The fork's log came first, and now a live run turns out to have the request.
      if (same && copy.source === 'import') remove.run(copy.id);
    }
    const judged = { usd, basis, model, waste: waste?.kind ?? null, waste_share: waste?.share ?? null };
    const next = { ...combined(row, { ...tokens, ...judged }), logged_at: row.logged_at ?? loggedAt };
    if (JSON.stringify(next) !== JSON.stringify(row)) update.run(next);
  }

  /** The same request in another conversation. A fork keeps the times of what it copies, or stamps it all anew. */
  #copyOf(harness: string, { request, loggedAt, tokens }: LoggedCharge): UsageRow | undefined {
    const { loggedThen, loggedEver } = this.#statements;
    const rows = GLOBAL_ID.test(request)
      ? loggedEver.all(harness, request)
      : loggedThen.all(harness, request, loggedAt);
    return rows.find((row) => hasSamePrompt(row, tokens));
  }

  #writeTotal(harness: string, total: LoggedCharge): void {
    const { own, any, related } = this.#statements;
    const isMereCopy = any.get(harness, total.account) === undefined && related.all(total.account, harness).length > 1;
    if (!isMereCopy && own.get(harness, total.request, total.account) === undefined) this.#insert(harness, total);
  }

  #insert(harness: string, charge: LoggedCharge): void {
    this.#statements.insert([usageRow(this.#runs.payerOf(harness, charge), charge, charge.loggedAt)]);
  }
}
