import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ndjson, ROOT, sandbox } from '../../support/aac.js';

const EXAMPLE = join(ROOT, 'examples/bridge.mjs');
const STREAM = readFileSync(join(ROOT, 'examples/bridge.ndjson'), 'utf8');
const COUNTED = { bridge: 'acme', steps: 2, tool_calls: 1, tokens: { input: 1600, cache_read: 1100, output: 65 } };

const bridge = (members: string) => `export default { name: 'acme', api: { min: 1, max: 1 }, ${members} };`;

test('meters an unknown agent once its bridge is installed, and no longer after its removal', async () => {
  const box = sandbox();
  expect(await box.json(['adapter', 'install', EXAMPLE])).toMatchObject({ name: 'acme', warnings: [] });
  expect((await box.proxy([], { input: STREAM })).summary).toMatchObject(COUNTED);
  expect((await box.json(['adapter', 'list'])).adapters).toMatchObject([
    { name: 'acme', source: EXAMPLE, problem: null },
  ]);
  expect((await box.run(['adapter', 'remove', '..'])).stderr).toContain('no adapter ".." is installed');
  await box.run(['adapter', 'remove', 'acme']);
  expect((await box.proxy([], { input: STREAM })).summary.lines.foreign).toBe(6);
});

test("takes a package's folder or tarball, and runs none of its scripts", async () => {
  const box = sandbox();
  const exports = { '.': { import: './lib/bridge.mjs' } };
  const scripts = { postinstall: `touch ${box.path('ran')}` };
  box.write('package/package.json', JSON.stringify({ name: '@acme/bridge', version: '1.0.0', exports, scripts }));
  const module = box.write('package/lib/bridge.mjs', readFileSync(EXAMPLE));
  execFileSync('tar', ['czf', 'acme.tgz', 'package'], { cwd: box.cwd });

  expect(await box.json(['adapter', 'install', 'package'])).toMatchObject({ name: 'acme', replaced: false });
  const env = { npm_config_offline: 'true', npm_config_update_notifier: 'false' };
  expect((await box.run(['adapter', 'install', 'acme.tgz'], { env })).stdout).toContain('Replaced acme');
  expect([existsSync(module), existsSync(box.path('ran'))]).toEqual([true, false]);
  rmSync(box.path('package'), { recursive: true });
  expect((await box.proxy([], { input: STREAM })).summary).toMatchObject(COUNTED);
});

test('refuses a bad bridge by its cause, and keeps the one that is installed', async () => {
  const box = sandbox();
  await box.run(['adapter', 'install', EXAMPLE]);
  const causes = {
    [box.write('newer.mjs', bridge('api: { min: 2, max: 2 }'))]: 'needs bridge API 2 to 2',
    [box.write('taken.mjs', bridge("name: 'claude'"))]: 'ships with aac',
    [box.write('named.mjs', 'export const acme = {};')]: "export named 'default'",
    'bridges/typo': 'there is no',
  };
  for (const [source, cause] of Object.entries(causes)) {
    const result = await box.run(['adapter', 'install', source]);
    expect(result).toMatchObject({ exitCode: 125, stderr: expect.stringContaining(cause) });
  }
  expect(readdirSync(join(box.home, 'adapters'))).toEqual(['acme']);
  expect((await box.json(['adapter', 'list'])).adapters[0].source).toBe(EXAMPLE);
});

test('lets the agent go on past a bridge that throws, emits nonsense or is gone', async () => {
  const box = sandbox();
  const path = box.write(
    'faulty.mjs',
    bridge(`detectCommand: ([program]) => program === 'cat',
      steer() { throw new Error('no channel'); },
      observe: (host) => ({
        visibility: { usage: 'request', steps: true, runningTools: true },
        decode: (line) => host.emit({ type: 'usage', input: line.tokens.prompt, output: Number.NaN }),
      })`),
  );
  expect((await box.json(['adapter', 'install', path])).warnings).toEqual([expect.stringContaining('decode throws')]);
  const command = ['--steer', '--', 'cat', box.write('stream', STREAM)];
  const run = await box.proxy(command);
  expect(run).toMatchObject({ exitCode: 0, stdout: STREAM, stderr: expect.stringContaining('no channel') });
  expect(run.summary.tokens).toMatchObject({ input: 2700, output: 0, complete: false });

  rmSync(path);
  expect(await box.proxy(command)).toMatchObject({
    exitCode: 0,
    stdout: STREAM,
    stderr: expect.stringContaining(path),
  });
  expect((await box.proxy([], { input: ndjson({ aac: 1, type: 'end' }) })).stderr).not.toContain('acme');
});
