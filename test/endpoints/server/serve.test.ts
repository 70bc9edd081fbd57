import { once } from 'node:events';
import { chmodSync, existsSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ndjson, parseLines, sandbox, until } from '../../support/aac.js';
import { serving } from './serving.js';

const native = (...events: object[]) => ndjson(...events.map((event) => ({ aac: 1, ...event })));
const HELLO = { type: 'hello', models: [{ id: 's', tier: 'small' }] };
const USAGE = { type: 'usage', model: 's', input: 900, output: 40, cost_usd: 0.25 };

async function openRun(server: Awaited<ReturnType<typeof serving>>) {
  return `/v1/runs/${JSON.parse((await server.call('POST', '/v1/runs')).text).run}`;
}

test('takes runs over HTTP and the socket, under the limits that the settings have by then', async () => {
  const server = await serving();
  server.box.write('aac.yaml', 'limits: {max_cost: 0.4}');
  const lines = native(HELLO, ...[1, 2].flatMap((id) => [USAGE, { type: 'decide', id }]));
  const expected = [
    { aac: 1, type: 'decision', id: 1, fallback: false },
    { id: 2, action: 'STOP' },
  ];

  const run = await openRun(server);
  const asSaved = `\uFEFF${lines.replaceAll('\n', '\r\n\r\n')}`;
  expect(parseLines((await server.call('POST', run, { body: asSaved })).text)).toMatchObject(expected);
  const summary = JSON.parse((await server.call('DELETE', run)).text);
  expect(summary).toMatchObject({ stop_reason: 'max_cost', tokens: { input: 1800, output: 80 } });
  expect((await server.call('POST', run, { body: lines })).status).toBe(404);

  const answers = await connect(server.socket).end(lines).toArray();
  expect(parseLines(Buffer.concat(answers).toString())).toMatchObject(expected);
  await until(async () => (await server.box.json(['status'])).today.usd === 1);
});

test('refuses a missing token, another Host or origin, and bad bodies, and takes nothing from them', async () => {
  const server = await serving();
  const run = await openRun(server);
  const authorization = `Bearer ${server.token}`;
  const statusOf = async (headers: Record<string, string>, body = native(USAGE)) =>
    (await server.call('POST', run, { headers, body })).status;

  expect(await statusOf({})).toBe(401);
  expect(await statusOf({ authorization: 'Bearer wrong' })).toBe(401);
  expect(await statusOf({ authorization, host: 'localhost.example.test' })).toBe(403);
  expect(await statusOf({ authorization, origin: 'http://example.test' })).toBe(403);
  expect(await statusOf({ authorization, origin: 'null' })).toBe(403);
  expect(await statusOf({ authorization, 'sec-fetch-site': 'cross-site' })).toBe(403);
  expect(await statusOf({ authorization }, `${native(USAGE)}{"aac":1,`)).toBe(400);
  expect(await statusOf({ authorization }, native(USAGE) + ' '.repeat(9 * 1024 * 1024))).toBe(413);
  expect((await server.call('PUT', run)).status).toBe(405);
  expect((await server.call('GET', '/v1/runs/%zz')).status).toBe(400);

  expect(await statusOf({ authorization, origin: server.url })).toBe(200);
  expect(JSON.parse((await server.call('GET', run)).text).tokens.input).toBe(900);
  for (const path of [server.tokenFile, server.socket]) expect(statSync(path).mode & 0o777).toBe(0o600);
});

test('explains a second instance, a used port and a bad port', async () => {
  const server = await serving();
  const { port } = new URL(server.url);
  const [second, used, bad] = await Promise.all([
    server.box.run(['serve', '--port', '0']),
    sandbox().run(['serve', '--port', port]),
    sandbox().run(['serve', '--port', '70000']),
  ]);
  expect(second.stderr).toContain(`already running at ${server.url} (process ${server.child.pid})`);
  expect(used.stderr).toContain(`port ${port} of 127.0.0.1: it is in use`);
  expect(bad.stderr).toMatch(/--port.*0 to 65535/);
  expect([second, used, bad].map(({ exitCode }) => exitCode)).toEqual([125, 125, 125]);
});

test('closes open runs when it ends, starts again after a kill, and keeps only a private token', async () => {
  const killed = await serving();
  killed.child.kill('SIGKILL');
  await killed.result;
  const server = await serving(killed.box);
  expect(server.token).toBe(killed.token);

  await server.call('POST', await openRun(server), { body: native(USAGE) });
  const client = connect(server.socket).on('error', () => undefined);
  client.write(native(USAGE, { type: 'decide' }));
  await once(client, 'data');
  server.child.kill('SIGTERM');
  expect((await server.result).exitCode).toBe(143);
  expect(existsSync(server.socket)).toBe(false);
  const interrupted = { status: 'interrupted', tokens: { input: 900 }, ended_at: expect.any(Number) };
  expect((await server.box.json(['status'])).runs).toMatchObject([interrupted, interrupted]);

  chmodSync(server.tokenFile, 0o644);
  expect((await serving(server.box)).token).not.toBe(server.token);
});

test('serves HTTP alone when the data folder is too deep for a socket', async () => {
  const box = sandbox();
  box.env.AAC_HOME = join(box.root, 'deep'.repeat(30));
  const server = await serving(box);
  expect(server.socket).toBeNull();
  expect((await server.call('POST', '/v1/runs')).status).toBe(201);
  await until(() => server.soFar().stderr.includes('serving HTTP only'));
});
