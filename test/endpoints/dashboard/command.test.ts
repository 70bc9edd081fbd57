import { chmodSync, existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox, until } from '../../support/aac.js';
import { serving } from '../server/serving.js';

test('serves the page under a strict policy until it is told to end', async () => {
  const started = sandbox().start(['dashboard', '--port', '0', '--no-open']);
  const [url] = (await until(() => /http:\S+(?=\n)/.exec(started.soFar().stdout))) ?? [''];
  const page = await fetch(url);
  expect(await page.text()).toContain('/assets/app.js');
  expect(page.headers.get('content-security-policy')).toMatch(/^default-src 'none'; script-src 'self'; /);
  const stream = await fetch(`${url}/api/events`);
  expect(stream.headers.get('content-type')).toBe('text/event-stream');
  await fetch(`${url}/api/overview`);
  started.child.kill('SIGINT');
  expect(await started.result).toMatchObject({ exitCode: 130, stderr: '' });
});

test('uses a server that is running, unless another port is asked for', async () => {
  const { box, url, child } = await serving();
  expect(await box.json(['dashboard', '--no-open'])).toEqual({ url, pid: child.pid });
  const refused = await box.run(['dashboard', '--no-open', '--port', '1']);
  expect(refused).toMatchObject({ exitCode: 125, stderr: expect.stringContaining(url) });
});

test.runIf(process.platform === 'linux')('opens the browser, or says that there is none', async () => {
  const { box, url } = await serving();
  const env = { PATH: box.path('bin') };
  expect(await box.run(['dashboard'], { env })).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining(`go to ${url}`),
  });
  chmodSync(box.write('bin/xdg-open', `#!/bin/sh\necho "$1" > ${box.path('opened')}\n`), 0o755);
  await box.run(['dashboard'], { env });
  await until(() => existsSync(box.path('opened')) && box.read('opened') === `${url}\n`);
});
