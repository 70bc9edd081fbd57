import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { teamAddress } from '../../../src/runs/team/database/address.js';
import { sharedIdentity } from '../../../src/runs/team/repository.js';
import { createRedactor } from '../../../src/system/redaction/redact.js';
import { claudeSession } from '../../endpoints/hooks/session.js';
import { ndjson, sandbox } from '../../support/aac.js';
import { usage } from '../../support/native.js';

const LINE = ndjson(usage({ model: 'm', input: 1, cost_usd: 0.1 }));

/** A server on loopback that takes connections and never says a word. */
async function silentDatabase() {
  const sockets: Socket[] = [];
  const server = createServer((socket) => sockets.push(socket.on('error', () => undefined))).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return { AAC_TEAM_URL: `postgres://ci:canary-1234@127.0.0.1:${(server.address() as AddressInfo).port}/aac` };
}

test.each([
  ['continue', 0, LINE],
  ['refuse', 124, ''],
])('a database that never answers, with when_unreachable: %s', async (when_unreachable, code, output) => {
  const box = sandbox();
  box.write(join(box.home, 'aac.yaml'), JSON.stringify({ team: { timeout: '200ms', when_unreachable } }));
  box.write('stream', LINE);
  const { exitCode, stdout, stderr, summary } = await box.proxy(['--', 'cat', 'stream'], {
    env: await silentDatabase(),
  });
  expect([exitCode, stdout]).toEqual([code, output]);
  expect(summary.warnings).toEqual([expect.stringMatching(/^cannot use the team's database at 127.0.0.1:\d+\/aac: /)]);
  expect(stderr + JSON.stringify(summary)).not.toContain('canary');
});

test('with nothing configured, neither the driver nor the SDK is loaded', async () => {
  const box = sandbox();
  const spy = box.write('spy.cjs', "process.on('exit', () => console.error(Object.keys(require.cache).join()));");
  const loaded = async (env = {}) =>
    (await box.proxy([], { input: LINE, env: { NODE_OPTIONS: `-r ${spy}`, ...env } })).stderr;
  expect(await loaded()).not.toMatch(/node_modules.(pg|@opentelemetry|prom-client)/);
  box.write(join(box.home, 'aac.yaml'), 'team: {timeout: 100ms}');
  expect(await loaded(await silentDatabase())).toMatch(/node_modules.pg/);
});

test.each([
  'mysql://ci:canary@db/aac',
  'host=db password=canary',
  'postgres://ci:can/ary@db/aac',
  'postgres://ci:123/canary@db/aac',
  'postgres://ci:123#canary@db/aac',
])('a bad address is refused without being quoted: %s', (AAC_TEAM_URL) => {
  expect(() => teamAddress({ AAC_TEAM_URL })).toThrow(/^AAC_TEAM_URL: expected (?!.*ary)/);
});

test.each([
  ['postgresql://ci:p@ss-word@db/aac?sslmode=verify-full\r\n', 'db:5432/aac'],
  ['postgres://ci:p%40ss-word@/aac?host=/run/postgresql', '/run/postgresql:5432/aac'],
  ['postgres://db:6432/aac?user=ci&password=p%40ss-word', 'db:6432/aac'],
])('an address is named without its password, which is redacted: %j', (AAC_TEAM_URL, name) => {
  expect(teamAddress({ AAC_TEAM_URL }).name).toBe(name);
  expect(createRedactor({ AAC_TEAM_URL })('it is p@ss-word')).toBe('it is [redacted]');
});

test('a bad address keeps an agent from starting, and is a warning in a session that has started', async () => {
  const env = { AAC_TEAM_URL: 'canary' };
  expect(await sandbox().proxy(['--', 'echo', 'started'], { env })).toMatchObject({ exitCode: 125, stdout: '' });
  expect(JSON.stringify(await claudeSession().prompt(env))).toContain('AAC_TEAM_URL: expected');
});

test('the team commands say what to set, and refuse a project or a cap that makes no sense', async () => {
  const box = sandbox();
  for (const [args, message] of [
    [['status'], 'set AAC_TEAM_URL'],
    [['budget', '--daily', 'lots'], '--daily'],
    [['budget', '--project', 'acme/shop', '--daily', '5'], 'such as github.com/acme/shop'],
  ] as const) {
    expect(await box.run(['team', ...args])).toMatchObject({ exitCode: 125, stderr: expect.stringContaining(message) });
  }
});

test('copies of a repository with no remote share one identity, and a plain folder has its own', () => {
  const box = sandbox();
  const commit = 'git -C a -c user.name=dev -c user.email=dev@example.com commit -q --allow-empty -m';
  const script = `git init -q a; ${commit} one; git -C a rev-parse HEAD; cp -r a b; ${commit} two`;
  const first = execFileSync('sh', ['-c', script], { cwd: box.cwd, env: box.env, encoding: 'utf8' }).trim();
  for (const copy of ['a', 'b']) expect(sharedIdentity(`path:${box.path(copy)}`)).toBe(`commit:${first}`);
  expect(sharedIdentity(`path:${box.cwd}`)).toMatch(/^path:[^/]+:/);
});
