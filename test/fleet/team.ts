import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, vi } from 'vitest';
import { ROOT, sandbox } from '../support/aac.js';
import { type Postgres, startPostgres, type TestDatabase } from './postgres.js';

/** A loaded machine must not look like a database that is down. */
export const PATIENT = { timeout: '2m' };
/** Nor must twenty runners that start at once look like a hang. */
export const until = <T>(condition: () => T | Promise<T>) =>
  vi.waitUntil(condition, { timeout: 280_000, interval: 100 });
export const SHOP = 'example.com/acme/shop';

/** One server for the file, and a function that makes a team with a fresh database on it. */
export function usePostgres() {
  let server: Postgres;
  beforeAll(async () => {
    server = await startPostgres();
  });
  afterAll(() => server.close());
  return async () => {
    const database = await server.createDatabase();
    const admin = runnerOf(database);
    return {
      ...database,
      server,
      admin,
      runner: (team?: object, remote?: string) => runnerOf(database, team, remote),
      status: () => admin.json(['team', 'status']),
      /** What has been booked, over all days. */
      total: async () => Number((await database.query('SELECT coalesce(sum(usd), 0) AS usd FROM aac.totals'))[0].usd),
      uploaded: () => database.query('SELECT id, status, usd::float8 FROM aac.runs ORDER BY started_at'),
    };
  };
}

export const spender = (usd: number, requests: number) => [
  'sh',
  join(ROOT, 'test/fleet/spender.sh'),
  String(usd),
  String(requests),
];

/** A machine with its own data folder and its own checkout. */
function runnerOf({ url }: TestDatabase, team: object = {}, remote = `https://${SHOP}.git`) {
  const box = sandbox();
  Object.assign(box.env, { AAC_TEAM_URL: url });
  box.write(join(box.home, 'aac.yaml'), JSON.stringify({ team: { ...PATIENT, ...team } }));
  box.write('.git/config', `[remote "origin"]\n\turl = ${remote}\n`);
  let pauses = 0;
  return {
    ...box,
    spend: (usd: number, requests: number) => box.proxy(['--', ...spender(usd, requests)]),
    /** Resolves when the agent has made `pauseAfter` requests, and waits. */
    async startSpending(usd: number, requests: number, pauseAfter: number) {
      const file = join(box.root, `paused-${++pauses}`);
      const started = box.startProxy(['--', ...spender(usd, requests), String(pauseAfter), file]);
      await until(() => existsSync(file) || started.child.exitCode !== null);
      if (!existsSync(file)) throw new Error(`the agent ended early: ${started.soFar().stderr}`);
      const goOn = () => {
        box.write(`${file}.go`, '');
        return started.result;
      };
      return { ...started, goOn };
    },
  };
}
