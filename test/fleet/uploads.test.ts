import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import pg from 'pg';
import { expect, test } from 'vitest';
import { migrate } from '../../src/runs/team/database/migrate.js';
import { MIGRATIONS } from '../../src/runs/team/database/schema.js';
import { connect } from '../../src/store/database.js';
import { until, usePostgres } from './team.js';

const newTeam = usePostgres();

function inStore(home: string, statement: string) {
  const db = connect(join(home, 'aac.db'));
  try {
    const prepared = db.prepare(statement);
    return prepared.reader ? prepared.pluck().all() : [prepared.run()];
  } finally {
    db.close();
  }
}

test('twenty machines migrate an empty database at once, and an older aac accepts the result', async () => {
  const team = await newTeam();
  const pools = Array.from({ length: 20 }, () => new pg.Pool({ connectionString: team.url, max: 1 }));
  const newer = [...MIGRATIONS, 'CREATE TABLE aac.later (id int);'];
  await Promise.all(pools.map((pool, index) => migrate(pool, index % 2 ? newer : MIGRATIONS)));
  await Promise.all(pools.map((pool) => pool.end()));
  expect(await team.query('SELECT version FROM aac.migrations ORDER BY 1')).toEqual(
    newer.map((_, index) => ({ version: index + 1 })),
  );
  expect((await team.status()).today_usd).toBe(0);
});

test('a crash of the database and killed runners lose no run and repeat none', async () => {
  const team = await newTeam();
  const [early, killed, during, across] = [team.runner(), team.runner(), team.runner(), team.runner()];
  await early.spend(0.01, 1);
  const [doomed, ending, lasting] = await Promise.all([
    killed.startSpending(0.1, 9, 2),
    during.startSpending(1, 3, 1),
    across.startSpending(10, 4, 1),
  ]);
  await until(() => inStore(killed.home, 'SELECT count(*) FROM usage')[0] === 2);

  await team.server.crash();
  doomed.child.kill('SIGKILL');
  const offline = await ending.goOn();
  expect([offline.exitCode, offline.summary.steps]).toEqual([0, 3]);
  expect(offline.stderr).toContain("cannot use the team's database at 127.0.0.1:");
  expect(offline.stderr).not.toContain('c4nary');
  await team.server.start();

  await lasting.goOn();
  expect((await during.json(['team', 'status'])).waiting).toBe(1);
  await during.spend(100, 1);
  expect(await killed.json(['team', 'sync'])).toMatchObject({ uploaded: 1, waiting: 0 });
  // As if it had been killed between the database's commit and its own note of that.
  inStore(during.home, 'UPDATE team_outbox SET done = 0, uploaded_as_of = NULL');
  expect((await during.json(['team', 'sync'])).uploaded).toBe(2);
  expect((await during.json(['team', 'sync'])).uploaded).toBe(0);

  const runs = (await team.uploaded()).sort((a, b) => a.usd - b.usd);
  expect(runs.map(({ status, usd }) => `${status} ${usd}`)).toEqual([
    'completed 0.01',
    'interrupted 0.2',
    'completed 3',
    'completed 40',
    'completed 100',
  ]);
  expect(runs.map(({ id }) => id).sort()).toEqual(
    [early, killed, during, across].flatMap(({ home }) => inStore(home, 'SELECT id FROM runs')).sort(),
  );
  expect(await team.total()).toBe(143.21);
});

test('a runner that is killed in the middle of its upload leaves one run', async () => {
  const team = await newTeam();
  const runner = team.runner();
  const running = await runner.startSpending(0.5, 1, 1);
  const blocker = new pg.Client(team.url);
  await blocker.connect();
  await blocker.query('BEGIN; LOCK aac.runs');
  const result = running.goOn();
  await until(async () => (await team.query('SELECT 1 FROM pg_locks WHERE NOT granted')).length > 0);
  running.child.kill('SIGKILL');
  await result;
  await blocker.end();

  await runner.run(['team', 'sync']);
  expect(await team.uploaded()).toMatchObject([{ status: 'completed', usd: 0.5 }]);
  expect(await team.total()).toBe(0.5);
});

test('when set to refuse, a runner waits out a short restart, and stops at a long outage', async () => {
  const team = await newTeam();
  await team.admin.run(['team', 'budget', '--daily', '1']);
  // A slice as large as the cap is never given. A runner that held one could finish on it without asking again.
  const start = (lease_time: string) =>
    team.runner({ when_unreachable: 'refuse', slice: 1, lease_time }).startSpending(0.1, 4, 1);
  const [hasty, patient] = [await start('3s'), await start('5m')];
  expect((await team.status()).budgets).toMatchObject([{ leased_usd: 0 }]);
  await team.server.crash();
  const waiting = patient.goOn();
  const stopped = await hasty.goOn();
  expect([stopped.exitCode, stopped.summary.stop?.detail]).toEqual([124, expect.stringContaining('is refuse')]);
  expect(stopped.summary.steps).toBeLessThanOrEqual(2);
  await team.server.start();
  expect((await waiting).summary).toMatchObject({ status: 'completed', steps: 4 });
});

test('runs made for another database are sent only on request', async () => {
  const team = await newTeam();
  const runner = team.runner();
  const env = { AAC_TEAM_URL: `${team.url}_mistyped` };
  expect((await runner.proxy(['--', 'true'], { env })).stderr).toContain('does not exist');
  expect(await runner.json(['team', 'sync'])).toEqual({ uploaded: 0, waiting: 0, waiting_elsewhere: 1 });
  expect(await runner.json(['team', 'sync', '--all'])).toEqual({ uploaded: 1, waiting: 0, waiting_elsewhere: 0 });
});

test('a late upload counts on the day of its run, and a cut-off one never lowers what was reported', async () => {
  const team = await newTeam();
  await team.status();
  const upload = (id: string, usd: number, hasEnded: boolean, at: number) =>
    team.query("SELECT aac.upload($1, 'r', 's', $4, $4, $2, $3, '{}', '[]')", [id, usd, hasEnded, at]);
  const report = (id: string, usd: number) =>
    team.query("SELECT aac.renew($1, 'r', $2, 0, 0)", [id, JSON.stringify({ [id]: usd })]);
  const [old, dead] = [randomUUID(), randomUUID()];
  await upload(old, 7, true, Date.parse('2020-02-29T23:59:00Z'));
  await report(old, 1);
  await report(dead, 2);
  await upload(dead, 1.5, false, Date.now());
  expect(await team.query('SELECT day::text, usd::float8 FROM aac.totals ORDER BY day')).toEqual([
    { day: '2020-02-29', usd: 7 },
    { day: new Date().toISOString().slice(0, 10), usd: 2 },
  ]);
});

test('doctor creates nothing in the database, and names a wrong password without showing it', async () => {
  const team = await newTeam();
  expect((await team.admin.run(['doctor'])).stdout).not.toContain('cannot use');
  expect(await team.query("SELECT 1 FROM pg_namespace WHERE nspname = 'aac'")).toEqual([]);
  const { stdout } = await team.admin.run(['doctor'], { env: { AAC_TEAM_URL: team.url.replace('word', 'wrong') } });
  expect(stdout).toContain('password authentication failed');
  expect(stdout).not.toContain('c4nary');
});
