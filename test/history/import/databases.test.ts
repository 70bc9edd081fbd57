import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { ndjson } from '../../support/aac.js';
import { rowsOf, served, sessionDatabase } from './saved-logs.js';
import { storeBox } from './store.js';

const ROWS = rowsOf('opencode');
const isStep = (row) => row.data?.type === 'step-finish';

function openDatabase(box: ReturnType<typeof storeBox>, rows = ROWS) {
  const opened = sessionDatabase(box.path('opencode.db'), rows);
  onTestFinished(() => void opened.db.close());
  return opened;
}

test('reads a database in the middle of a write, leaves it as it was, and later finds what it has gained', () => {
  const box = storeBox();
  const last = ROWS.findLast(({ table, data }) => table === 'message' && data.role === 'assistant');
  const isLast = (row) => row === last || row.message_id === last.id;
  const { db, insert } = openDatabase(
    box,
    ROWS.filter((row) => !isLast(row)),
  );
  db.exec('BEGIN IMMEDIATE');
  insert(ROWS.filter(isLast));
  const bytes = readFileSync(db.name);
  expect(box.import(db.name).requests.added).toBe(6);
  expect(readFileSync(db.name).equals(bytes)).toBe(true);
  db.exec('COMMIT');
  expect(box.import(db.name).requests.added).toBe(1);
  expect(served('logs/opencode')).toMatchObject(box.total().tokens);
});

test('a request that aac recorded live is not added by the database', async () => {
  const box = storeBox();
  // The last session is a fork, whose copies of earlier steps were never in a stream.
  const rowOf = (id: string) => ROWS.find((row) => row.id === id);
  const isOwn = (row) => rowOf(row.message_id).data.time.created >= rowOf(row.session_id).time_created;
  const lines = ROWS.filter((row) => isStep(row) && isOwn(row)).map(
    ({ id, session_id: sessionID, message_id: messageID, data }) => ({
      type: 'step_finish',
      timestamp: Date.now(),
      sessionID,
      part: { ...data, id, sessionID, messageID },
    }),
  );
  await box.proxy([], { input: ndjson(...lines) });
  expect(box.import(openDatabase(box).db.name).requests).toEqual({ added: 0, known: 7 });
  expect(served('logs/opencode')).toMatchObject(box.total().tokens);
  expect(box.report('model').rows.map(({ key }) => key)).toEqual(['mock/cheap']);
});

test('reads the files of the versions that had no database, and counts them once beside it', () => {
  const box = storeBox();
  const write = (path: string, value: object) => box.write(`storage/${path}.json`, JSON.stringify(value));
  for (const { table, id, data, ...row } of ROWS) {
    const session = { id, projectID: 'p', title: '', directory: row.directory, time: { created: row.time_created } };
    if (table === 'session') write(`session/p/${id}`, session);
    else write(`${table}/${row.message_id ?? row.session_id}/${id}`, { ...data, id, sessionID: row.session_id });
  }
  expect(box.import(box.path('storage')).requests.added).toBe(7);
  expect(box.import(openDatabase(box).db.name).requests.added).toBe(0);
  expect(served('logs/opencode')).toMatchObject(box.total().tokens);
});

test.each([
  ['New session - 2026-12-29T17:36:09.474Z', undefined],
  ['Fix the cart', ['OpenCode does not log the request that titles a conversation']],
])('a session with the title "%s" has the gaps %j', (title, gaps) => {
  const box = storeBox();
  const session = ROWS.find(({ table, parent_id }) => table === 'session' && parent_id === null);
  box.import(
    openDatabase(box, [{ ...session, title }, ...ROWS.filter((row) => row.session_id === session.id)]).db.name,
  );
  expect(JSON.parse(box.db.prepare('SELECT summary FROM runs').pluck().get()).gaps).toEqual(gaps);
});

test('names a database that is damaged, and says that one cannot be replayed', async () => {
  const box = storeBox();
  const damaged = box.write('kilo.db', `SQLite format 3\0${'x'.repeat(5000)}`);
  const { db } = openDatabase(box);
  expect(box.import([damaged, db.name])).toMatchObject({ requests: { added: 7 }, failures: [{ path: damaged }] });
  expect((await box.run(['replay', db.name])).stderr).toContain('read it with `aac import`');
});
