import { openDatabase } from '../../src/store/database.js';

/** SQLite's own verdict on the store in a data folder. */
export function integrityOf(home: string) {
  const db = openDatabase(home);
  const result = db.pragma('integrity_check', { simple: true });
  db.close();
  return result;
}
