import type { Statement } from 'better-sqlite3';
import type { Database } from './database.js';

const ROWS_AT_ONCE = 32;

/** Inserts rows in order, many to a statement, which halves the time a row. `sql` is given the list for its VALUES. */
export function rowInserter(db: Database, sql: (values: string) => string): (rows: readonly unknown[][]) => void {
  const statements = new Map<number, Statement>();
  const prepare = (count: number, width: number): Statement => {
    const statement = db.prepare(sql(new Array(count).fill(`(${new Array(width).fill('?')})`).join()));
    statements.set(count, statement);
    return statement;
  };
  return (rows) => {
    for (let at = 0, count = 0; at < rows.length; at += count) {
      count = rows.length - at >= ROWS_AT_ONCE ? ROWS_AT_ONCE : 1;
      const statement = statements.get(count) ?? prepare(count, rows[at]?.length ?? 0);
      statement.run(...rows.slice(at, at + count));
    }
  };
}
