import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { type Database, openDatabase } from '../../../src/store/database.js';
import { exportExperience, importExperience } from '../../../src/store/experience/exchange.js';
import { hintText } from '../../../src/store/experience/hint-text.js';
import { findAnswer, lookUp } from '../../../src/store/experience/look-up.js';
import { findExperience, listExperiences } from '../../../src/store/experience/queries.js';
import { rememberAnswer, rememberFailure, rememberResult } from '../../../src/store/experience/remember.js';
import { EXPERIENCE_SCHEMA } from '../../../src/store/experience/schema.js';
import { searchExperiences } from '../../../src/store/experience/search.js';
import { holdsSecret } from '../../../src/store/experience/secrets.js';
import { forget, noteUse, retire } from '../../../src/store/experience/write.js';

const TOKEN = `ghp_${'a1'.repeat(15)}`;
const treeOf = (files: Record<string, string>, id = 'f') => ({
  id: id.repeat(40),
  hashOf: (path: string) => files[path]?.repeat(40) ?? null,
});
const tree = treeOf({ 'sum.js': 'a', 'test.js': 'b' });
const here = { repository: 'example.com/a/b', folder: '', goal: 'Fix the failing sum test' };
const result = {
  ...here,
  tree,
  patch: Buffer.from('-a - b\n+a + b \xff\n', 'latin1'),
  changed: ['sum.js', 'new.js'],
  read: ['test.js', '/etc/hosts'],
  trajectory: [{ name: 'bash', input: 'npm test', ok: false }],
};

const importInto = (db: Database, json: unknown) => importExperience(db, json, here.repository);

function store() {
  const home = mkdtempSync(join(tmpdir(), 'aac-experience-'));
  const db = openDatabase(home, EXPERIENCE_SCHEMA);
  onTestFinished(() => {
    db.close();
    rmSync(home, { recursive: true });
  });
  return db;
}

test('reuses a result only for the same goal, place and files', () => {
  const db = store();
  const { id } = rememberResult(db, result);
  const found = (situation: object, files = tree) => {
    const { reuse, hints } = lookUp(db, { ...here, ...situation }, files);
    return reuse?.id === id ? 'reuse' : hints[0]?.id === id ? 'hint' : 'miss';
  };
  expect(found({ goal: 'please fix the failing sum test' })).toBe('reuse');
  expect(found({}, treeOf({ 'sum.js': 'a', 'test.js': 'b', 'other.js': 'c' }))).toBe('reuse');
  expect(found({}, treeOf({ 'sum.js': 'c', 'test.js': 'b' }))).toBe('hint');
  expect(found({}, treeOf({ 'sum.js': 'a', 'test.js': 'c' }))).toBe('hint');
  expect(found({}, treeOf({ 'sum.js': 'a', 'test.js': 'b', 'new.js': 'c' }))).toBe('hint');
  expect(found({ goal: 'Fix the failing product test' })).toBe('hint');
  expect(found({ folder: 'packages/b/' })).toBe('hint');
  expect(found({ goal: 'Write a changelog' })).toBe('miss');
  expect(found({ repository: 'example.com/a/c' })).toBe('miss');
});

test('a retired result is offered no more, until it is verified again', () => {
  const db = store();
  const { id } = rememberResult(db, result);
  noteUse(db, id);
  retire(db, id, 'npm test failed');
  expect(importInto(db, exportExperience(findExperience(db, id))).added).toBe(false);
  expect(lookUp(db, here, tree)).toEqual({ hints: [], avoid: [] });
  expect(listExperiences(db, {})).toMatchObject([{ id, uses: 1, retired_reason: 'npm test failed' }]);
  rememberResult(db, result);
  expect(lookUp(db, here, tree).reuse?.id).toBe(id);
  expect(listExperiences(db, {})).toHaveLength(1);
});

test('a hint names what worked and what to avoid', () => {
  const db = store();
  rememberResult(db, result);
  rememberFailure(db, { ...here, changed: ['test.js'], reason: '\x1b[31m1 test failed' });
  const text = hintText(lookUp(db, here, treeOf({})));
  expect(text).toMatch(/Passed.*sum\.js, new\.js\.\n {4}-a - b\n.*\n- Failed.*test\.js\. 1 test failed$/);
  expect(hintText({ hints: [], avoid: [] })).toBeUndefined();
});

test('an answer holds for the same question on the same tree', () => {
  const db = store();
  const question = { ...here, goal: 'What does sum.js export?' };
  rememberAnswer(db, { ...question, tree, answer: 'const token = readToken();' });
  expect(findAnswer(db, { ...here, goal: 'what does sum.js export' }, tree)?.text).toBe('const token = readToken();');
  expect(findAnswer(db, question, treeOf({}, 'e'))).toBeUndefined();
  expect(findAnswer(db, { ...here, goal: 'What does sub.js export?' }, tree)).toBeUndefined();
  expect(lookUp(db, question, tree).reuse).toBeUndefined();
});

test('no secret reaches the file, and a patch with one is not kept', () => {
  const db = store();
  const goal = `Use ${TOKEN} in the client`;
  const trajectory = [{ name: 'bash', input: `curl -u ${TOKEN}` }];
  const stored = rememberResult(db, { ...result, goal, trajectory, summary: TOKEN, patch: Buffer.from(`+${TOKEN}\n`) });
  rememberFailure(db, { ...here, goal, changed: [], reason: TOKEN });
  expect(rememberAnswer(db, { ...here, tree, answer: `It is ${TOKEN}` })).toBeUndefined();
  expect(stored.withheld).toMatch(/secret/);
  expect(lookUp(db, { ...here, goal }, tree)).toMatchObject({ reuse: undefined, hints: [{ id: stored.id }] });
  expect(db.serialize().includes(TOKEN.slice(4))).toBe(false);
});

test.each([
  ['+const token = readToken(request);', false],
  ['+  password: string;', false],
  ['+  api_key=settings.api_key,', false],
  ['+if (token === undefined) return;', false],
  ['+A basic example', false],
  ['+const password = "correct-horse";', true],
  ['+DB_PASSWORD=swordfish', true],
  ['+  password: swordfish', true],
  [`+token = ${TOKEN}`, true],
  [' url: postgres://app:pass.word@db/app', true],
])('%j holds a secret: %s', (line, expected) => {
  expect(holdsSecret(line)).toBe(expected);
});

test('forgetting leaves no trace in the file', () => {
  const db = store();
  forget(db, [rememberResult(db, { ...result, goal: 'Rename zanzibar' }).id]);
  expect(searchExperiences(db, { ...here, text: 'zanzibar' })).toEqual([]);
  expect(readFileSync(db.name).includes('zanzibar')).toBe(false);
});

test('searches with any text, and finds an old goal behind many that share its words', () => {
  const db = store();
  const { id } = rememberResult(db, { ...result, goal: 'Fix the failing checksum test' });
  for (let index = 0; index < 100; index++) rememberResult(db, { ...result, goal: `Fix the failing test ${index}` });
  expect(searchExperiences(db, { ...here, text: 'failing "checksum* (test' })[0]).toMatchObject({ id, score: 1 });
  for (const text of ['', '"', 'NEAR(a b)', 'terms: ^x -y', '\0', '\ud800', "'; --", '日本語']) {
    expect(searchExperiences(db, { ...here, text })).toEqual([]);
  }
});

test('an exported result is reused from another store, byte for byte', () => {
  const [mine, theirs] = [store(), store()];
  const { id } = rememberResult(mine, result);
  const json = JSON.parse(JSON.stringify(exportExperience(findExperience(mine, id))));
  expect(importInto(theirs, json)).toEqual({ id, added: true });
  expect(lookUp(theirs, here, tree).reuse).toMatchObject({ id, patch: result.patch, origin: 'imported' });
});

test('the largest patch makes the round trip, and a larger one is only a hint', () => {
  const [mine, theirs] = [store(), store()];
  const largest = { ...result, goal: 'Add this line. '.repeat(20_000), patch: Buffer.alloc(2 ** 21, '+a line\n') };
  importInto(theirs, exportExperience(findExperience(mine, rememberResult(mine, largest).id)));
  expect(lookUp(theirs, largest, tree).reuse?.patch.equals(largest.patch)).toBe(true);
  expect(rememberResult(mine, { ...result, patch: Buffer.alloc(2 ** 21 + 1, '+') }).withheld).toMatch(/too large/);
});

test('an import that is malformed, or names a file outside the repository, is refused', () => {
  const [mine, theirs] = [store(), store()];
  const json = exportExperience(findExperience(mine, rememberResult(mine, result).id));
  for (const path of ['../x', '/x', 'a/../../x', '.git/config', 'a/.GIT/x', 'C:x', '..\\x', 'a\0', '']) {
    const files = [...json.files, { path, hash: null }];
    expect(() => importInto(theirs, { ...json, files })).toThrow(/files\.3\.path: is not a path inside/);
  }
  expect(() => importInto(theirs, { ...json, files: [] })).toThrow(/every file that the patch changes/);
  expect(() => importInto(theirs, { ...json, format: 2 })).toThrow(/format/);
  expect(() => importInto(theirs, { ...json, repository: 'other' })).toThrow(/another repository/);
  expect(() => importInto(theirs, null)).toThrow(/not a valid experience/);
  expect(listExperiences(theirs, {})).toEqual([]);
});
