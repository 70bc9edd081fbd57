import { once } from 'node:events';
import { chmodSync, existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { startServer } from '../../../src/endpoints/daemon/start-server.js';
import { findOwnerCheck, userInTable } from '../../../src/endpoints/server/peer.js';
import { signInLink } from '../../../src/endpoints/server/sign-in.js';
import { findProgram } from '../../../src/system/find-program.js';
import { sandbox, until } from '../../support/aac.js';
import { serving } from './serving.js';

const NOBODY = 65_534;
const statusOf = async (url: string, headers = {}) => (await fetch(url, { headers, redirect: 'manual' })).status;

test.runIf(process.getuid?.() === 0)('gives another user only the metrics and the empty page', async () => {
  const { url, token } = await serving();
  const script = `const [url, token] = process.argv.slice(1);
    const paths = ['/api/runs', '/api/runs/last', '/api/overview', '/api/events', '/metrics', '/'];
    const answers = [
      ...paths.map((path) => fetch(url + path)),
      fetch(url + '/api/decision', { method: 'POST', body: '{}' }),
      fetch(url + '/api/runs', { headers: { authorization: 'Bearer ' + token } }),
    ];
    Promise.all(answers).then((all) => console.log(all.map(({ status }) => status).join()));`;
  const asNobody = `process.setuid(${NOBODY}); ${script}`;
  const { stdout } = await execa(process.execPath, ['-e', asNobody, '--', url, token]);
  expect(stdout).toBe('401,401,401,401,200,200,401,200');
  expect(await statusOf(`${url}/api/runs`)).toBe(200);
});

test.each([
  ['0100007F:9C40 0100007F:221B 01 0:0 0:0 0 1001 0 77', 1001],
  ['0000000000000000FFFF00000100007F:9C40 0000000000000000FFFF00000100007F:221B 01 0:0 0:0 0 1002 0 77', 1002],
  ['0100007F:221B 0100007F:9C40 01 0:0 0:0 0 1000 0 77', undefined],
  ['0200007F:9C40 0100007F:221B 01 0:0 0:0 0 1000 0 77', undefined],
  ['0100007F:9C40 0100007F:221B 05 0:0 0:0 0 0 0 0', undefined],
])('the row %s makes the client user %s', (row, user) => {
  const connection = { clientAddress: '127.0.0.1', clientPort: 40_000, serverPort: 8731 };
  expect(userInTable(`  sl  local_address rem_address\n   0: ${row}\n`, connection)).toBe(user);
});

test.runIf(findProgram('lsof', process.env))('asks lsof where there is no /proc', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const { port } = server.address() as { port: number };
  const isOwner = await findOwnerCheck(port, 'darwin');
  expect(await isOwner?.({ clientAddress: '127.0.0.1', clientPort: 1, serverPort: port })).toBe(false);
});

test('stays open, and warns, where the system cannot tell', async () => {
  const warnings: string[] = [];
  const { cwd, env } = sandbox();
  const server = await startServer({ cwd, env, port: 0, platform: 'win32', warn: (text) => warnings.push(text) });
  onTestFinished(server.close);
  expect(warnings).toEqual([expect.stringContaining('require_token')]);
  expect(await statusOf(`${server.url}/api/runs`)).toBe(200);
});

test.runIf(process.platform === 'linux')('demands the token if told to, and signs the browser in once', async () => {
  const box = sandbox();
  box.write('aac.yaml', 'server: {require_token: true}');
  const { url, token } = await serving(box);
  expect([await statusOf(`${url}/api/runs`), await statusOf(`${url}/metrics`)]).toEqual([401, 200]);

  chmodSync(box.write('bin/xdg-open', `#!/bin/sh\necho "$1" > ${box.path('opened')}\n`), 0o755);
  await box.run(['dashboard'], { env: { PATH: box.path('bin') } });
  await until(() => existsSync(box.path('opened')) && box.read('opened').endsWith('\n'));
  const link = box.read('opened').trim();
  expect(link).not.toContain(token);
  const [cookie] = (await fetch(link, { redirect: 'manual' })).headers.get('set-cookie')?.split(';') ?? [];
  expect(await statusOf(`${url}/api/runs`, { cookie })).toBe(200);
  expect(await statusOf(`${url}/v1/runs/x`, { cookie })).toBe(401);

  const refused = [link, signInLink(url, 'another token'), signInLink(url, token, Date.now() - 301_000)];
  expect(await Promise.all(refused.map((each) => statusOf(each)))).toEqual([401, 401, 401]);
});
