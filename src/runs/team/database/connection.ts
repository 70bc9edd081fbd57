import pg from 'pg';
import { redact } from '../../../system/redaction/redact.js';
import { codeOf, messageOf, SetupError } from '../../../system/setup-error.js';
import type { TeamPlace } from '../place.js';
import { type Address, teamAddress } from './address.js';
import { migrate } from './migrate.js';
import { Outage } from './outage.js';
import { remedyFor } from './remedies.js';

/** PostgreSQL's classes for a value that it will never take: bad data, a broken constraint, too large. */
const BAD_VALUE = /^(22|23|54)/;

export interface TeamDatabase {
  /** Safe to show. */
  name: string;
  /** One statement, which is one transaction: a runner that freezes or dies can never be holding a lock. */
  query<Row>(text: string, values?: unknown[]): Promise<Row[]>;
  /** As `query`, but it creates nothing first. */
  inspect<Row>(text: string, values?: unknown[]): Promise<Row[]>;
}

const connections = new Map<string, TeamDatabase>();

/** One connection serves a whole process. It is made on first use, and never keeps the process alive. */
export function teamDatabase({ env, settings }: Pick<TeamPlace, 'env' | 'settings'>): TeamDatabase {
  const address = teamAddress(env);
  const database = connections.get(address.url) ?? connect(address, settings.team.timeout);
  connections.set(address.url, database);
  return database;
}

/** Whether the database works, and refused only what this statement gave it. */
export function isRefusedValue(error: unknown): boolean {
  return error instanceof SetupError && isBadValue(error.cause);
}

function isBadValue(cause: unknown): boolean {
  return cause instanceof pg.DatabaseError && BAD_VALUE.test(cause.code ?? '');
}

function connect({ url, name }: Address, timeoutMs: number): TeamDatabase {
  const pool = new pg.Pool({
    connectionString: url,
    fallback_application_name: 'aac',
    max: 1,
    allowExitOnIdle: true,
    connectionTimeoutMillis: timeoutMs,
    query_timeout: timeoutMs,
  });
  // The pool drops an idle connection that breaks, and the next statement reports the cause if it lasts.
  pool.on('error', () => undefined);
  let migrated: Promise<void> | undefined;
  let outage: Outage | undefined;

  async function attempt<Result>(action: () => Promise<Result>): Promise<Result> {
    const doubted = outage;
    if (doubted && !(await doubted.isOver())) throw doubted.failure;
    outage = undefined;
    const began = performance.now();
    try {
      return await action();
    } catch (cause) {
      migrated = undefined;
      const why = redact(messageOf(cause) || (codeOf(cause) ?? 'no reason given'));
      const remedy = isBadValue(cause) ? '' : ` (${remedyFor(cause)})`;
      const failure = new SetupError(`cannot use the team's database at ${name}: ${why}${remedy}`, { cause });
      if (performance.now() - began >= timeoutMs * 0.9) outage = new Outage(failure, url, timeoutMs);
      throw failure;
    }
  }

  return {
    name,
    query: <Row>(text: string, values?: unknown[]) =>
      attempt(async () => {
        migrated ??= migrate(pool);
        await migrated;
        return (await pool.query(text, values)).rows as Row[];
      }),
    inspect: <Row>(text: string, values?: unknown[]) =>
      attempt(async () => (await pool.query(text, values)).rows as Row[]),
  };
}
