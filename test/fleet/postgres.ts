import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { onTestFinished } from 'vitest';

export const PASSWORD = 'c4nary/p@ss word';
const DEBIAN = '/usr/lib/postgresql';
/** PostgreSQL refuses to run as root. */
const OWNER = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};

export type Postgres = Awaited<ReturnType<typeof startPostgres>>;
export type TestDatabase = Awaited<ReturnType<Postgres['createDatabase']>>;

/** A real server of its own, on a free loopback port, which asks for a password. */
export async function startPostgres() {
  const root = mkdtempSync(join(tmpdir(), 'aac-postgres-'));
  const [data, passwordFile] = [join(root, 'data'), join(root, 'password')];
  writeFileSync(passwordFile, PASSWORD, { mode: 0o644 });
  if (OWNER.uid) for (const path of [root, passwordFile]) chownSync(path, OWNER.uid, OWNER.gid);
  const options = { ...OWNER, cwd: root, env: { LC_ALL: 'C' } };
  const setUp = ['-D', data, '-U', 'aac', '-A', 'scram-sha-256', '--pwfile', passwordFile, '-E', 'UTF8', '--no-sync'];
  execFileSync(program('initdb'), setUp, { ...options, stdio: 'pipe' });
  const port = await freePort();
  const urlOf = (name: string) => `postgres://aac:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}/${name}`;
  let server: ChildProcess;
  let databases = 0;

  async function start() {
    let log = '';
    // A time zone far from UTC shows any day that is not counted in UTC.
    const args = ['-D', data, '-h', '127.0.0.1', '-p', String(port), '-k', root, '-c', 'timezone=Etc/GMT-14'];
    server = spawn(program('postgres'), args, { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
    server.stderr?.on('data', (chunk) => {
      log += chunk;
    });
    while (!log.includes('ready to accept connections')) {
      if (hasEnded()) throw new Error(log);
      await sleep(25);
    }
  }

  const hasEnded = () => server.exitCode !== null || server.signalCode !== null;

  /** With no checkpoint, so that the next start recovers as from a crash. */
  async function crash() {
    if (!hasEnded() && server.kill('SIGQUIT')) await once(server, 'exit');
  }

  /** As a paused machine or a stalled disk: connections are taken, and nothing answers. Gives the function that ends it. */
  function freeze() {
    server.kill('SIGSTOP');
    const backends = String(execFileSync('ps', ['-o', 'pid=', '--ppid', String(server.pid)])).match(/\d+/g) ?? [];
    for (const pid of backends) process.kill(Number(pid), 'SIGSTOP');
    const thaw = () => {
      for (const pid of backends.splice(0)) process.kill(Number(pid), 'SIGCONT');
      server.kill('SIGCONT');
    };
    onTestFinished(thaw);
    return thaw;
  }

  await start();
  return {
    freeze,
    start,
    crash,
    query: (text: string, values?: unknown[]) => query(urlOf('postgres'), text, values),
    async createDatabase() {
      // A test that failed during its outage must not take the next ones with it.
      if (hasEnded()) await start();
      const name = `team_${++databases}`;
      await query(urlOf('postgres'), `CREATE DATABASE ${name}`);
      const url = urlOf(name);
      // For an agent that runs in a network namespace of its own.
      const socketUrl = `${url}?host=${root}`;
      return { name, url, socketUrl, query: (text: string, values?: unknown[]) => query(url, text, values) };
    },
    async close() {
      await crash();
      rmSync(root, { recursive: true, force: true });
    },
  };
}

async function query(url: string, text: string, values?: unknown[]) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

function program(name: string) {
  const debian = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, 'bin')) : [];
  const folders = [...(process.env.PATH ?? '').split(delimiter), ...debian.sort().reverse()];
  const found = folders.map((folder) => join(folder, name)).find(existsSync);
  if (found === undefined) throw new Error(`these tests need PostgreSQL, and ${name} was not found`);
  return found;
}

/** Below the range that the system hands out, where any other connection could take it while the server is down. */
async function freePort() {
  for (let port = 10_000 + (process.pid % 20_000); ; port += 1) {
    const probe = createServer().listen(port, '127.0.0.1');
    const [listening] = await Promise.allSettled([once(probe, 'listening')]);
    if (listening.status === 'rejected') continue;
    await once(probe.close(), 'close');
    return port;
  }
}
