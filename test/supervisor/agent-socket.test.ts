import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { ROOT, sandbox } from '../support/aac.js';
import { hello } from '../support/native.js';

const agent = (body: string) => `
  import { text } from 'node:stream/consumers';
  import { createClient } from '${pathToFileURL(join(ROOT, 'dist/client.js'))}';
  const join = () => {
    const aac = createClient({ socket: process.env.AAC_SOCKET, timeoutMs: 60000 });
    aac.emit(${JSON.stringify(hello())});
    return aac;
  };
  ${body}`;

function proxy(body: string, { flags = [], helloWait = '10m', command = 'node agent.mjs', ...options } = {}) {
  const box = sandbox();
  box.write('aac.yaml', `runtime: {hello_wait: ${helloWait}}`);
  box.write('agent.mjs', agent(body));
  return box.proxy([...flags, '--', 'sh', '-c', command], options);
}

test.for([[[]], [['--bridge', 'native']]])('leaves stdin and stdout to the user, with flags %j', async ([flags]) => {
  const body = `
    const aac = join();
    process.stdout.write('half ');
    const { resource } = await aac.decide();
    process.stdout.write(resource + ' ' + (await text(process.stdin)));`;
  const { stdout, summary } = await proxy(body, { flags, input: 'no newline' });
  expect(stdout).toBe('half s no newline');
  expect(summary).toMatchObject({ bridge: 'native', decisions: { total: 1 } });
});

test('answers an agent that starts after its stdin was closed, and counts what it says as it exits', async () => {
  const body = `
    await text(process.stdin);
    const aac = join();
    const { resource } = await aac.decide();
    for (let n = 0; n < 50; n += 1) aac.emit({ type: 'usage', model: resource, input: 2 });
    console.log(process.env.AAC_SOCKET);
    process.exit(3);`;
  const { stdout, exitCode, summary } = await proxy(body, { helloWait: '10ms', input: '' });
  expect({ exitCode, ...summary }).toMatchObject({ exitCode: 3, tokens: { input: 100 }, decisions: { applied: 1 } });
  expect(existsSync(stdout.trim())).toBe(false);
});

test('gives each process its own answers, under one limit', async () => {
  const body = `
    const aac = join();
    console.log((await aac.decide()).action);
    aac.emit({ type: 'usage', model: 's', input: 6 });`;
  const command = 'node agent.mjs; node agent.mjs; node agent.mjs';
  const { stdout, exitCode } = await proxy(body, { command, flags: ['--max-tokens', '10'] });
  expect(stdout).toMatch(/^RUN_SMALL_MODEL\n(RUN_SMALL_MODEL|CONTINUE)\nSTOP\n$/);
  expect(exitCode).toBe(124);
});

test('runs the agent where no socket can be made', async () => {
  const env = { TMPDIR: '/no/such/folder' };
  const { stdout, exitCode } = await proxy('console.log((await join().decide()).resource)', { env });
  expect({ exitCode, last: stdout.trim().split('\n').at(-1) }).toEqual({ exitCode: 0, last: 's' });
});
