import type { Database } from './database.js';
import type { Schema } from './migrate.js';

export const BLOCK_SIZE = 128;

/** The keys of some runs; `to` is not included. */
export interface RunRange {
  from: number;
  to: number;
}

const COUNT_CHANGE = 'ON CONFLICT DO UPDATE SET version = version + 1;';

/** A change to an attempt is also one to its task, which may be a resume further up. */
function changeFamily(which: string): string {
  return `
    INSERT INTO run_blocks SELECT member.key / ${BLOCK_SIZE}, 1
    FROM runs own LEFT JOIN runs above ON above.id = own.parent JOIN runs member ON member.id IN (own.id, own.parent, above.parent)
    WHERE own.${which} ${COUNT_CHANGE}`;
}

function afterEachWrite(table: string, statements: string, { name = table, when = 'true' } = {}): string {
  const trigger = (write: string): string =>
    `CREATE TRIGGER block_${name}_${write} AFTER ${write} ON ${table} WHEN ${when} BEGIN ${statements} END;`;
  return trigger('insert') + trigger('update');
}

/**
 * Runs fall into blocks by their key, and each block counts its changes, so that a reader that stays, such as the
 * server, reads again only what has changed. Only such a reader adds this schema, after that of tasks.
 */
export const BLOCKS_SCHEMA: Schema = {
  name: 'blocks',
  migrations: [
    `
    CREATE TABLE run_blocks (block INTEGER PRIMARY KEY, version INTEGER NOT NULL);
    INSERT INTO run_blocks SELECT DISTINCT key / ${BLOCK_SIZE}, 1 FROM runs;
    CREATE INDEX spend_by_run ON spend (run);
    CREATE INDEX runs_under_way ON runs (seen_at) WHERE status = 'running';
    ${afterEachWrite('runs', changeFamily('key = new.key'))}
    CREATE TRIGGER block_runs_delete BEFORE DELETE ON runs BEGIN ${changeFamily('key = old.key')} END;
    ${afterEachWrite('spend', `INSERT INTO run_blocks VALUES (new.run / ${BLOCK_SIZE}, 1) ${COUNT_CHANGE}`)}
    ${afterEachWrite('spend', changeFamily('key = new.run'), {
      name: 'attempt_spend',
      when: '(SELECT parent FROM runs WHERE key = new.run) IS NOT NULL',
    })}
    ${afterEachWrite('tasks', changeFamily('id = new.id'))}
    ${afterEachWrite('attempts', changeFamily('id = new.run') + changeFamily('id = new.task'))}
    `,
  ],
};

/** How often each block has changed. A store that cannot be written to may never have counted. */
export function blockVersions(db: Database): Map<number, number> | undefined {
  if (db.prepare("SELECT 1 FROM sqlite_master WHERE name = 'run_blocks'").get() === undefined) return undefined;
  return new Map(db.prepare<[], [number, number]>('SELECT block, version FROM run_blocks').raw().all());
}

/** The SQL condition that a column holds the key of one of these runs. */
export function isIn(column: string, range: RunRange | undefined): string {
  return range ? `${column} >= ${range.from} AND ${column} < ${range.to}` : 'true';
}
