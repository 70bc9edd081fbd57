import type { Pool } from 'pg';
import { codeOf } from '../../../system/setup-error.js';
import { LOCK_SPACE, MIGRATIONS } from './schema.js';

const NO_SUCH_TABLE = '42P01';

/**
 * Brings the schema up to date, however many machines start at once: each migration is applied by whoever holds the
 * lock first. A newer schema is accepted, because a fleet is never upgraded all at once.
 */
export async function migrate(pool: Pool, migrations: readonly string[] = MIGRATIONS): Promise<void> {
  if ((await versionOf(pool)) >= migrations.length) return;
  const steps = migrations.map(
    (statements, index) => `
      IF NOT EXISTS (SELECT FROM aac.migrations WHERE version = ${index + 1}) THEN
        ${statements}
        INSERT INTO aac.migrations (version) VALUES (${index + 1});
      END IF;`,
  );
  // Statements sent together are one transaction.
  await pool.query(`
    SELECT pg_advisory_xact_lock(${LOCK_SPACE}, 0);
    DO $migrate$ BEGIN
      IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'aac') THEN CREATE SCHEMA aac; END IF;
      CREATE TABLE IF NOT EXISTS aac.migrations (version int PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now());
      ${steps.join('')}
    END $migrate$`);
}

async function versionOf(pool: Pool): Promise<number> {
  try {
    const { rows } = await pool.query<{ version: number | null }>('SELECT max(version) AS version FROM aac.migrations');
    return rows[0]?.version ?? 0;
  } catch (error) {
    if (codeOf(error) === NO_SUCH_TABLE) return 0;
    throw error;
  }
}
