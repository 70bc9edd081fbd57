import { existsSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openDatabase } from '../../../src/store/database.js';
import { TASKS_SCHEMA } from '../../../src/store/task-records/schema.js';
import { writeTask } from '../../../src/store/task-records/write.js';
import { sandbox, until } from '../../support/aac.js';
import { call, decide, goal, hello, outcome, TIERS, times, usage } from '../../support/native.js';
import { FIX, LARGE_USD, project, SMALL_USD, WRONG } from '../../tasks/project.js';
import { attemptRecords, taskRecord } from '../../tasks/records.js';
import { serving } from '../server/serving.js';
import { liveRun, type Server, storedRun } from './feeding.js';

const get = async (server: Server, path: string) => JSON.parse((await server.call('GET', path, { headers: {} })).text);

test('an empty store gives zeros and a hint, and is not created by looking', async () => {
  const server = await serving();
  const { report, hint } = await get(server, '/api/overview?days=7');
  expect(report.total).toMatchObject({ runs: 0, cost: { usd: 0 } });
  expect(report.rows.map((row) => row.cost.usd)).toEqual([0, 0, 0, 0, 0, 0, 0]);
  expect(hint).toContain('aac import');
  expect(await get(server, '/api/runs')).toEqual({ live: [], runs: [], total: 0 });
  expect(existsSync(`${server.box.home}/aac.db`)).toBe(false);
});

test('an unreadable store says so, and is read again once it is mended', async () => {
  const box = sandbox();
  const store = box.write(`${box.home}/aac.db`, 'not a database, but long enough to be taken for one'.repeat(20));
  const server = await serving(box);
  for (const path of ['/api/overview', '/api/runs', '/api/runs/last']) {
    const { status, text } = await server.call('GET', path);
    expect([status, JSON.parse(text).unreadable]).toEqual([200, expect.stringContaining('not a database')]);
  }
  rmSync(store);
  await storedRun(server, goal('After'));
  expect((await get(server, '/api/runs')).runs).toMatchObject([{ title: 'After' }]);
});

test('lists live and finished runs, and keeps a cost that is unknown apart from zero', async () => {
  const server = await serving();
  await storedRun(server, goal('Priced 100%'), usage({ model: 's', input: 10, output: 5, cost_usd: 0.25 }));
  await storedRun(server, goal('Unpriced'), usage({ model: 'homemade', input: 7 }));
  await (await liveRun(server)).say(goal('Silent'));
  await until(async () => (await get(server, '/api/runs')).live[0]?.title === 'Silent');

  expect((await get(server, '/api/runs')).runs).toMatchObject([
    { title: 'Silent', status: 'running', tokens: null },
    { title: 'Unpriced', cost: { usd: null, basis: 'unknown' } },
    { title: 'Priced 100%', cost: { usd: 0.25, basis: 'reported' }, tokens: { total: 15 } },
  ]);
  expect(await get(server, '/api/runs?search=%25')).toMatchObject({ total: 1, runs: [{ title: 'Priced 100%' }] });
  expect(await get(server, '/api/runs?offset=1&limit=1')).toMatchObject({ total: 3, runs: [{ title: 'Unpriced' }] });
  const { report, by, hint } = await get(server, '/api/overview');
  expect(report.total.cost).toEqual({ usd: 0.25, basis: 'partial', unpriced: ['homemade'] });
  expect(by.model.map((row) => [row.key, row.cost.usd])).toEqual([
    ['s', 0.25],
    ['homemade', null],
  ]);
  expect(hint).toBeUndefined();
});

test('a task stands for its attempts, and costs at least what is known of them', async () => {
  const server = await serving();
  const task = await storedRun(server);
  const first = await storedRun(server, usage({ model: 's', input: 10, cost_usd: 0.5 }));
  const second = await storedRun(server, usage({ model: 'homemade', input: 20 }));
  const db = openDatabase(server.box.home, TASKS_SCHEMA);
  db.prepare(
    "UPDATE runs SET source = 'task', parent = nullif(@task, id), bridge = iif(id = @task, 'task', bridge)",
  ).run({ task });
  const attempts = attemptRecords(task, { run: first }, { run: second, verdict: 'PASS', usd: null, diff: '+fixed' });
  writeTask(db, taskRecord({ id: task }), attempts);
  db.close();

  expect((await get(server, '/api/runs')).runs).toMatchObject([
    { run: task, status: 'verified', tokens: { total: 30 }, cost: { usd: 0.5, basis: 'partial' } },
  ]);
  expect((await get(server, `/api/runs/${second}`)).task.attempts).toMatchObject([
    { verdict: 'FAIL', cost: { usd: 0.5 } },
    { verdict: 'PASS', cost: { usd: null }, diff: '+fixed' },
  ]);
});

test('a task that aac ran has its rungs, verdicts and diffs, and its reuse is a hit that cost nothing', async () => {
  const box = project({ small: [WRONG], large: [FIX] });
  await box.task(['--repairs', '0']);
  box.sh('git checkout -q .');
  await box.task(['--repairs', '0']);
  const server = await serving(box);
  const { runs, live } = await get(server, '/api/runs');
  expect(live).toEqual([]);
  expect(runs).toMatchObject([
    { status: 'verified', cost: { usd: 0 } },
    {
      status: 'verified',
      models: ['small', 'large'],
      cost: { usd: expect.closeTo(SMALL_USD + LARGE_USD, 8), basis: 'estimated' },
    },
  ]);
  const { task, timeline } = await get(server, `/api/runs/${runs[1].run}`);
  expect(task.attempts).toMatchObject([
    { verdict: 'FAIL', diff: expect.stringContaining('a * b') },
    { verdict: 'PASS', diff: expect.stringContaining('a + b') },
  ]);
  expect(timeline.moments.flatMap((moment) => moment.decision?.resource ?? [])).toEqual(['small', 'large']);
  expect((await get(server, '/api/overview')).report.activity.experience).toEqual({ lookups: 2, hits: 1 });
});

test('a timeline has calls, verdicts and explained decisions in the order of the log, a page at a time', async () => {
  const server = await serving();
  const red = call('npm test', { ok: false, output: '1 failed' });
  const run = await storedRun(server, hello(), goal('Fix it'), decide(), ...red, outcome(false), decide());
  const { moments } = (await get(server, `/api/runs/${run.slice(0, 8)}`)).timeline;
  expect(moments.slice(0, 5)).toMatchObject([
    { kind: 'goal', text: 'Fix it' },
    { kind: 'decision', decision: { seq: 1, resource: 's', alternatives: [{ chosen: true }, {}, {}] } },
    { kind: 'tool', input: 'npm test', result: { ok: false, output: '1 failed' } },
    { kind: 'failed' },
    { kind: 'decision', decision: { seq: 2, situation: { failure: { count: 1 } } } },
  ]);

  const long = await storedRun(server, ...times(300, (index) => goal(`goal ${index}`)));
  const texts = async (query: string) =>
    (await get(server, `/api/runs/${long}${query}`)).timeline.moments.map((m) => m.text);
  expect(await texts('')).toEqual(times(250, (index) => `goal ${50 + index}`));
  expect(await texts('?from=0')).toEqual(times(250, (index) => `goal ${index}`));
});

test('a stop at a limit is enforced, not advice', async () => {
  const box = sandbox();
  box.write(`${box.home}/aac.yaml`, 'limits: {max_cost: 1}');
  const server = await serving(box);
  await storedRun(server, hello(), decide(), usage({ model: 's', input: 10, cost_usd: 2 }), decide());
  const { moments } = (await get(server, '/api/runs/last')).timeline;
  expect(moments.flatMap(({ decision }) => (decision?.enforced ? decision.action : []))).toEqual(['STOP']);
});

test('POST /api/decision evaluates a state and stores nothing', async () => {
  const server = await serving();
  const ask = (state: unknown) => server.call('POST', '/api/decision', { body: JSON.stringify(state), headers: {} });
  const tools = [{ id: 'grep', deterministic: true }];
  expect(JSON.parse((await ask({ goal: 'Fix it', models: TIERS })).text).decision).toMatchObject({ resource: 's' });
  expect(JSON.parse((await ask({ events: [hello({ tools })], needs: 'grep' })).text).decision).toMatchObject({
    action: 'CALL_DETERMINISTIC_TOOL',
  });
  expect(await ask({ modles: [] })).toMatchObject({ status: 400, text: expect.stringContaining('modles') });
  expect(await ask({ events: [{ type: 'goal' }] })).toMatchObject({
    status: 400,
    text: expect.stringContaining('events.0.text'),
  });
  expect(existsSync(`${server.box.home}/aac.db`)).toBe(false);
});

test('bad requests are named, and another origin or Host reads nothing', async () => {
  const { call: request } = await serving();
  const answers = {
    '/api/overview?days=0': [400, 'days'],
    '/api/runs?limit=many': [400, 'limit'],
    '/api/runs?day=2026-02-30': [400, 'day: expected a date'],
    '/api/runs?waste=time': [400, 'one of loop'],
    '/api/runs?sort=name': [400, 'one of newest, cost'],
    '/api/events?after=-1': [400, 'after'],
    '/api/runs/nope': [404, 'no run nope'],
    '/assets/..%2Faac.js': [404, 'no asset'],
  };
  for (const [path, [status, words]] of Object.entries(answers)) {
    expect(await request('GET', path)).toMatchObject({ status, text: expect.stringContaining(String(words)) });
  }
  for (const path of ['/', '/api/overview', '/api/runs', '/api/runs/last', '/api/events']) {
    expect((await request('GET', path, { headers: { origin: 'http://other.example' } })).status).toBe(403);
    expect((await request('GET', path, { headers: { host: 'other.example' } })).status).toBe(403);
  }
  expect((await request('HEAD', '/api/events')).status).toBe(200);
});
