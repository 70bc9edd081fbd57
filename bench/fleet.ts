import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { type Postgres, startPostgres } from '../test/fleet/postgres.js';
import type { Figure } from './support/figure.js';
import { AAC, inScratch } from './support/scratch.js';

const REQUESTS = 10;
const RUNNERS = 200;
const CONNECTIONS = 20;
const LOAD_MS = 4000;
/** Its requests are over a second apart, so that no two are reported together. */
const AGENT = `
  echo '{"aac":1,"type":"hello"}'
  for request in $(seq ${REQUESTS}); do
    sleep 1.2
    echo '{"aac":1,"type":"decide"}'
    read -r answer
    echo '{"aac":1,"type":"usage","model":"m","input":1000,"cost_usd":0.02}'
  done`;

export default async function measure(): Promise<Figure[]> {
  const server = await startPostgres();
  try {
    const { name, url, query } = await server.createDatabase();
    const transactions = await inScratch(async ({ path, env, run }) => {
      env.AAC_TEAM_URL = url;
      run(process.execPath, AAC, 'team', 'budget', '--daily', '1000000', '--monthly', '1000000');
      writeFileSync(path('agent.sh'), AGENT);
      const before = await commitsIn(server, name);
      run(process.execPath, AAC, 'proxy', '--', 'sh', 'agent.sh');
      return (await commitsIn(server, name)) - before;
    });
    await query('CREATE TABLE counter AS SELECT 0 AS n');
    const renewals = await perSecond(url, (client, turn) => {
      const run = `run-${turn % RUNNERS}`;
      return client.query("SELECT aac.renew($1, 'project', $2, 0.5, 30000)", [run, { [run]: turn / 1000 }]);
    });
    const updates = await perSecond(url, (client) => client.query('UPDATE counter SET n = n + 1'));
    return [
      { name: `Team database: a run of ${REQUESTS} requests`, value: transactions, unit: 'transactions', atMost: 20 },
      {
        name: `Team database: a lease renewal among ${RUNNERS} runners`,
        value: updates / renewals,
        unit: '× an update of one shared row',
        detail: `${Math.round(renewals)} and ${Math.round(updates)} a second`,
      },
    ];
  } finally {
    await server.close();
  }
}

/** PostgreSQL's own count, which a connection adds to as it closes. */
async function commitsIn(server: Postgres, database: string): Promise<number> {
  const statistics = 'SELECT numbackends, xact_commit FROM pg_stat_database WHERE datname = $1';
  for (;;) {
    await sleep(200);
    const [row] = await server.query(statistics, [database]);
    if (row.numbackends === 0) return Number(row.xact_commit);
  }
}

async function perSecond(url: string, work: (client: pg.Client, turn: number) => Promise<unknown>): Promise<number> {
  const clients = Array.from({ length: CONNECTIONS }, () => new pg.Client(url));
  await Promise.all(clients.map((client) => client.connect()));
  const began = performance.now();
  let turns = 0;
  await Promise.all(
    clients.map(async (client) => {
      while (performance.now() - began < LOAD_MS) await work(client, ++turns);
      await client.end();
    }),
  );
  return (1000 * turns) / (performance.now() - began);
}
