import type { Database } from 'better-sqlite3';

/** One concern's tables. A released migration is never edited: a change is a new one at the end. */
export interface Schema {
  name: string;
  migrations: readonly string[];
}

/** Brings a schema up to date. It is safe when many processes start at once. */
export function migrate(db: Database, schema: Schema): void {
  if (versionOf(db, schema) === schema.migrations.length) return;
  db.transaction(() => {
    db.exec('CREATE TABLE IF NOT EXISTS schema_versions (name TEXT PRIMARY KEY, version INTEGER NOT NULL)');
    for (const migration of schema.migrations.slice(versionOf(db, schema))) db.exec(migration);
    db.prepare('INSERT OR REPLACE INTO schema_versions VALUES (?, ?)').run(schema.name, schema.migrations.length);
  }).immediate();
}

function versionOf(db: Database, schema: Schema): number {
  if (db.prepare("SELECT 1 FROM sqlite_master WHERE name = 'schema_versions'").get() === undefined) return 0;
  const found = db
    .prepare<[string], number>('SELECT version FROM schema_versions WHERE name = ?')
    .pluck()
    .get(schema.name);
  if (found !== undefined && found > schema.migrations.length) {
    throw new Error(`it was written by a newer aac (${schema.name} version ${found}); upgrade aac`);
  }
  return found ?? 0;
}
