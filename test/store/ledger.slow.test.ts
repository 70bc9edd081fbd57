import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { advance } from '../../src/controller/advance.js';
import { rulePolicy } from '../../src/controller/rules/rule-policy.js';
import { createState } from '../../src/controller/state.js';
import { ledgerPath, openDatabase } from '../../src/store/database.js';
import { migrate } from '../../src/store/migrate.js';
import { eventsOf, findRun, listDecisions } from '../../src/store/run-queries.js';
import { ndjson, parseLines, sandbox, until } from '../support/aac.js';
import { call, decide, end, goal, hello, outcome, times, usage } from '../support/native.js';

const spend = (cost_usd: number) => ndjson(usage({ input: 1, cost_usd }), end());

function opened(home: string) {
  const db = openDatabase(home);
  onTestFinished(() => void db.close());
  return db;
}

test('records 16 runs that start at once on a ledger that does not exist yet', async () => {
  const box = sandbox();
  const results = await Promise.all(times(16, () => box.proxy([], { input: spend(0.25) })));
  expect(results.flatMap(({ summary }) => summary.warnings ?? [])).toEqual([]);
  const { runs, today } = await box.json(['status']);
  expect(runs.map(({ status }) => status)).toEqual(times(16, () => 'completed'));
  expect(today.usd).toBe(4);
});

test('replays every stored decision from the stored events alone', async () => {
  const box = sandbox();
  const stuck = times(9, () => [
    ...call('npm test', { ok: false, output: 'red' }),
    usage({ model: 'gpt-5', input: 900 }),
    decide(),
  ]);
  await box.proxy(['--max-cost', '5'], {
    input: ndjson(hello(), goal('Fix'), decide(), outcome(false, { transient: true }), ...stuck),
  });
  const db = opened(box.home);
  const run = findRun(db, 'last');
  const state = createState();
  const replayed = [...eventsOf(db, run)].flatMap((event) => advance(state, event, rulePolicy).made?.decision ?? []);
  expect(new Set(replayed.map(({ action }) => action)).size).toBeGreaterThan(3);
  expect(listDecisions(db, { run, limit: -1 })).toMatchObject(JSON.parse(JSON.stringify(replayed)));
});

test('counts a resumed conversation once across runs, and a request that is reported twice', async () => {
  const box = sandbox();
  const total = (input: number) =>
    ndjson(usage({ conversation: 'c', scope: 'conversation', input, cost_usd: input / 1000 }));
  await box.proxy([], { input: total(1000) });
  expect((await box.proxy([], { input: total(2500) })).summary).toMatchObject({
    tokens: { input: 1500 },
    cost: { usd: 1.5 },
  });
  for (const _ of [1, 2])
    await box.proxy([], { input: ndjson(usage({ conversation: 'd', request: 'r', cost_usd: 4 })) });
  expect((await box.json(['status'])).today.usd).toBe(6.5);
});

test('stores the reported cost in place of the estimates that it covers', async () => {
  const box = sandbox();
  const requests = ['gpt-5', 'mystery'].map((model) => usage({ model, input: 1e6 }));
  await box.proxy([], { input: ndjson(...requests, usage({ scope: 'run', input: 2e6, cost_usd: 0.5 })) });
  expect((await box.json(['status'])).today).toMatchObject({ usd: 0.5, unpriced_requests: 0 });
});

test('refuses a run before the spawn once the daily cap is spent', async () => {
  const box = sandbox();
  await box.proxy([], { input: spend(1) });
  const result = await box.proxy(['--max-daily-cost', '1', '--', 'echo', 'ran']);
  expect(result).toMatchObject({
    exitCode: 124,
    stdout: '',
    summary: { stop_reason: 'max_daily_cost', exit_code: null },
  });
});

test('holds the daily cap across parallel runs', async () => {
  const box = sandbox();
  const agent = ['sh', '-c', `echo '${JSON.stringify(usage({ cost_usd: 0.6 }))}'; sleep 600`];
  const results = await Promise.all(times(2, () => box.proxy(['--max-daily-cost', '1', '--', ...agent])));
  expect(results.map(({ summary }) => summary.stop_reason)).toEqual(['max_daily_cost', 'max_daily_cost']);
});

test('goes on with one warning when the store is corrupt, and never overwrites it', async () => {
  const box = sandbox();
  const rubbish = 'not a database '.repeat(500);
  box.write(ledgerPath(box.home), rubbish);
  const { exitCode, summary } = await box.proxy(['--max-cost', '1'], { input: spend(2) });
  expect({ exitCode, stored: summary.warnings.filter((text: string) => text.includes('store')).length }).toEqual({
    exitCode: 124,
    stored: 1,
  });
  expect(await box.proxy(['--max-daily-cost', '9', '--', 'echo', 'ran'])).toMatchObject({ exitCode: 125, stdout: '' });
  expect(await box.run(['status'])).toMatchObject({ exitCode: 125, stderr: expect.stringContaining('move it away') });
  expect(box.read(ledgerPath(box.home))).toBe(rubbish);
});

test('goes on with one warning when the data folder cannot be written', async () => {
  const box = sandbox();
  const { exitCode, summary } = await box.proxy([], {
    input: spend(1),
    env: { AAC_HOME: join(box.write('file', ''), 'data') },
  });
  expect({ exitCode, warnings: summary.warnings.length, usd: summary.cost.usd }).toEqual({
    exitCode: 0,
    warnings: 1,
    usd: 1,
  });
});

test('goes on while the store is locked, and catches up when it is free', async () => {
  const box = sandbox();
  const db = opened(box.home).exec('BEGIN IMMEDIATE');
  const { child, soFar, result } = box.startProxy([], { input: null });
  child.stdin.write(spend(1));
  await until(() => soFar().stdout === spend(1) && soFar().stderr.includes('locked'));
  db.exec('COMMIT');
  await until(async () => (await box.json(['status'])).today.usd === 1);
  child.stdin.end();
  expect((await result).summary.warnings).toHaveLength(1);
});

test('keeps only redacted previews, in files that only the user can read', async () => {
  const box = sandbox();
  const [fromEnv, labelled] = ['c4n4ry-from-the-environment', 'hunter2hunter2'];
  const lines = [
    goal(`use ${fromEnv}`),
    ...call(
      { command: `curl -H "Authorization: Bearer ${labelled}"` },
      { output: `${'x'.repeat(900)} deep-in-output` },
    ),
  ];
  await box.proxy(['--', 'sh', '-c', 'cat stream', box.write('stream', ndjson(...lines)), fromEnv], {
    env: { MY_API_KEY: fromEnv },
  });
  const files = readdirSync(box.home).map((name) => join(box.home, name));
  const stored = files.map((file) => readFileSync(file, 'latin1')).join('');
  expect(stored).toContain('curl -H');
  for (const secret of [fromEnv, labelled, 'deep-in-output']) expect(stored).not.toContain(secret);
  for (const path of [box.home, ...files]) expect(statSync(path).mode & 0o077).toBe(0);
});

test('applies each migration once, and refuses a store from a newer version', () => {
  const db = opened(sandbox().home);
  const migrations = ['CREATE TABLE notes (a)', 'ALTER TABLE notes ADD b'];
  migrate(db, { name: 'notes', migrations: migrations.slice(0, 1) });
  db.exec('INSERT INTO notes VALUES (1)');
  for (const _ of [1, 2]) migrate(db, { name: 'notes', migrations });
  expect(db.prepare('SELECT * FROM notes').all()).toEqual([{ a: 1, b: null }]);
  expect(() => migrate(db, { name: 'notes', migrations: migrations.slice(0, 1) })).toThrow(/newer aac/);
});

test('knows a repository by its remote, without the password', async () => {
  const box = sandbox();
  box.write('.git/config', '[remote "origin"]\n\turl = https://me:secret@Example.org/team/app.git\n');
  mkdirSync(box.path('sub/.git'), { recursive: true });
  await box.proxy([], { cwd: box.path('sub') });
  expect((await box.json(['status'])).runs).toMatchObject([{ project: box.cwd, repository: 'example.org/team/app' }]);
});

test('prints the latest decisions, and follows new ones from before the store exists', async () => {
  const box = sandbox();
  const follower = box.start(['logs', '--follow', '--json']);
  await box.proxy([], { input: ndjson(hello(), decide({ id: 'a' }), outcome(false), decide({ id: 'b' })) });
  await until(() => follower.soFar().stdout.includes('"b"'));
  expect(parseLines(follower.soFar().stdout).map(({ id }) => id)).toEqual(['a', 'b']);
  expect((await box.run(['logs', '-n', '1'])).stdout).toMatch(/^[^\n]*RUN_LARGE_MODEL l +advisory +escalate[^\n]*\n$/);
});
