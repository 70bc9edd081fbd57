import pg from 'pg';
import { redact } from '../../../system/redaction/redact.js';
import { codeOf, messageOf, SetupError } from '../../../system/setup-error.js';
import type { TeamPlace } from '../place.js';
import { type Address, teamAddress } from './address.js';
import { migrate } from './migrate.js';

/** After a timeout, calls fail at once for this long, so that a silent server is not waited for again and again. */
const REST_MS = 10_000;
/** PostgreSQL's classes for a value that it will never take: bad data, a broken constraint, too large. */
const BAD_VALUE = /^(22|23|54)/;

export interface TeamDatabase {
  /** Safe to show. */
  name: string;
  /** One statement, which is one transaction: a runner that freezes or dies can never be holding a lock. */
  query<Row>(text: string, values?: unknown[]): Promise<Row[]>;
  /** Connects, and creates nothing. */
  ping(): Promise<void>;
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
  const cause = error instanceof SetupError ? error.cause : undefined;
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
  let resting: { until: number; failure: SetupError } | undefined;

  async function attempt<Result>(action: () => Promise<Result>): Promise<Result> {
    const began = performance.now();
    if (resting && began < resting.until) throw resting.failure;
    try {
      return await action();
    } catch (cause) {
      migrated = undefined;
      const why = redact(messageOf(cause) || (codeOf(cause) ?? 'no reason given'));
      const failure = new SetupError(`cannot use the team's database at ${name}: ${why}`, { cause });
      const now = performance.now();
      if (now - began >= timeoutMs * 0.9) resting = { until: now + REST_MS, failure };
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
    ping: async () => void (await attempt(() => pool.query('SELECT 1'))),
  };
}
