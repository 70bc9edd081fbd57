import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { quote } from 'shlex';
import { connect, type Database, ledgerPath } from '../../store/database.js';
import { driverRemedy } from '../../store/driver.js';
import { LEDGER_SCHEMA } from '../../store/ledger-schema.js';
import { codeOf, messageOf } from '../../system/setup-error.js';
import { advice, type Finding, ok, problem } from './finding.js';

const OTHERS = 0o077;
const MIB = 1024 * 1024;

export interface StoreCheck {
  findings: Finding[];
  /** For reading, when there is a store and it is sound. The caller closes it. */
  db?: Database;
}

/** Unlike `openForReading`, it neither migrates the store nor leaves a file beside it. */
export function checkStore(home: string): StoreCheck {
  let engine: Finding;
  try {
    const probe = connect(':memory:');
    engine = ok('sqlite', String(probe.prepare('SELECT sqlite_version()').pluck().get()));
    probe.close();
  } catch (error) {
    return {
      findings: [problem('sqlite', `it does not load: ${messageOf(error).split('\n')[0]}`, driverRemedy(error))],
    };
  }
  const { findings, db } = inspect(ledgerPath(home));
  return { findings: [engine, ...findings], db };
}

function inspect(path: string): StoreCheck {
  const unwritable = whyUnwritable(path) ?? whyUnwritable(dirname(path));
  if (unwritable) return { findings: [unwritable] };
  if (!existsSync(path)) return { findings: [ok('store', `none yet; the first run creates ${path}`)] };
  const moveAway = `mv ${quote(path)} ${quote(`${path}.old`)}`;
  let db: Database | undefined;
  try {
    // A read-only connection would leave its side files behind, and any other would write back a log that is there.
    db = connect(path, { fileMustExist: true, readonly: existsSync(`${path}-wal`) });
    db.pragma('query_only = ON');
    const verdict = db.pragma('quick_check(1)', { simple: true });
    if (verdict !== 'ok') throw new Error(String(verdict));
    const [version, known] = [ledgerVersion(db), LEDGER_SCHEMA.migrations.length];
    if (version === known) return { findings: [describe(db, path)], db };
    db.close();
    if (version < known) return { findings: [ok('store', `${path}; the next run brings it up to date`)] };
    return { findings: [problem('store', `${path} is from a newer aac; upgrade aac, or start a new store`, moveAway)] };
  } catch (error) {
    db?.close();
    const isLocked = codeOf(error)?.startsWith('SQLITE_BUSY');
    return {
      findings: [problem('store', `${path}: ${messageOf(error)}`, isLocked ? `fuser -v ${quote(path)}` : moveAway)],
    };
  }
}

function ledgerVersion(db: Database): number {
  if (db.prepare("SELECT 1 FROM sqlite_master WHERE name = 'schema_versions'").get() === undefined) return 0;
  const query = db.prepare<[string], number>('SELECT version FROM schema_versions WHERE name = ?');
  return query.pluck().get(LEDGER_SCHEMA.name) ?? 0;
}

function describe(db: Database, path: string): Finding {
  const { mode, size } = statSync(path);
  if (process.platform !== 'win32' && (mode & OTHERS) !== 0) {
    return advice('store', `other users can read ${path}`, `chmod 600 ${quote(path)}`);
  }
  const runs = db.prepare('SELECT count(*) FROM runs').pluck().get();
  return ok('store', `${path}: runs ${runs}, ${(size / MIB).toFixed(1)} MiB`);
}

/** A path that does not exist yet is judged by the nearest folder that does. */
function whyUnwritable(path: string): Finding | undefined {
  try {
    accessSync(path, constants.W_OK);
    return undefined;
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return whyUnwritable(dirname(path));
    const remedy = codeOf(error) === 'EACCES' ? `chmod u+rwX ${quote(path)}` : 'export AAC_HOME=ANOTHER_FOLDER';
    return problem('store', `${path} cannot be written (${codeOf(error)})`, remedy);
  }
}
