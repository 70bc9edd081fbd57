import { cpSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { addTokens, toTokens } from '../../../protocol/tokens.js';
import { connect } from '../../../src/store/database.js';
import { servedTokens, truthOf } from '../../bridges/opencode/truth.js';
import { fixture, parseLines } from '../../support/aac.js';

export const savedLog = (name: string) => fixture(`logs/${name}`);
export const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));

/** What the mock served while a log was written. */
export function served(name: string) {
  const requests = truthOf(name);
  const isDisjoint = 'input' in requests[0].usage;
  return isDisjoint
    ? requests.reduce((sum, { usage }) => addTokens(sum, toTokens(usage)), toTokens())
    : servedTokens(requests);
}

export const rowsOf = (fork: string) => parseLines(readFileSync(savedLog(`${fork}.rows.jsonl`), 'utf8'));

/** A database of OpenCode or Kilo, which stays open as it does while they run. */
export function sessionDatabase(path: string, rows: Record<string, unknown>[]) {
  mkdirSync(dirname(path), { recursive: true });
  const db = connect(path, {});
  db.pragma('journal_mode = WAL');
  const insert = (more: Record<string, unknown>[]) => {
    for (const { table, ...row } of more) {
      const columns = Object.keys(row);
      db.exec(`CREATE TABLE IF NOT EXISTS ${table} (${columns}, PRIMARY KEY (id))`);
      const values = columns.map((name) => (name === 'data' ? JSON.stringify(row.data) : row[name]));
      db.prepare(`INSERT OR REPLACE INTO ${table} (${columns}) VALUES (${columns.map(() => '?')})`).run(values);
    }
  };
  insert(rows);
  return { db, insert };
}

/** One session of each agent, where that agent keeps it. */
export function fillHome(home: string) {
  const cline = '.cline/data/sessions/1/1';
  const places = {
    gemini: '.gemini/tmp/project',
    qwen: '.qwen/projects/-home-dev-project',
    'continue/fix.json': '.continue/sessions/1.json',
    'cline/fix.messages.json': `${cline}.messages.json`,
    'cline/fix.json': `${cline}.json`,
    'droid/fix.jsonl': '.factory/sessions/-home-dev-project/1.jsonl',
    'droid/fix.settings.json': '.factory/sessions/-home-dev-project/1.settings.json',
  };
  for (const [name, place] of Object.entries(places)) cpSync(savedLog(name), join(home, place), { recursive: true });
  for (const fork of ['opencode', 'kilo'])
    sessionDatabase(join(home, '.local/share', fork, `${fork}.db`), rowsOf(fork)).db.close();
}
