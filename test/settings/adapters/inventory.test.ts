import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ndjson, ROOT, sandbox } from '../../support/aac.js';

test("lists each bridge with its levers, and an installed agent with its package's version", async () => {
  const box = sandbox();
  box.env.PATH = box.path('bin');
  box.write('acme/package.json', '{"version": "4.5.6", "bin": {"acme": "lib/cli.js"}}');
  chmodSync(box.write('acme/lib/cli.js', ''), 0o755);
  mkdirSync(box.path('bin'));
  symlinkSync(box.path('acme/lib/cli.js'), box.path('bin/acme'));
  await box.run(['adapter', 'install', join(ROOT, 'examples/bridge.mjs')]);
  const { adapters } = await box.json(['adapters']);
  const named = Object.fromEntries(adapters.map((adapter) => [adapter.name, adapter]));
  expect(named.acme).toMatchObject({ origin: 'third-party', version: '4.5.6', levers: ['meter'] });
  expect(named.claude).toMatchObject({ origin: 'aac', path: null, levers: expect.arrayContaining(['switch']) });
  expect([named.claude.lacks, named.cline.lacks]).toEqual([[], ['switch', 'effort', 'subagent_model', 'compact']]);
});

test('lists the models and tools of the settings and of the latest run', async () => {
  const box = sandbox();
  box.write(
    'aac.yaml',
    `models: [mine, short@high]
prices: {mine: {input: 1, output: 2}}
tools: [{id: grep, deterministic: true}, {id: fetch, permitted: false}]`,
  );
  const hello = {
    type: 'hello',
    aliases: { short: 'gpt-5-mini' },
    tools: [{ id: 'rm' }],
    permissions: { deny: ['rm'] },
  };
  const events = [hello, { type: 'usage', model: 'odd', input: 1 }, { type: 'tool', name: 'fetch' }];
  await box.proxy([], { input: ndjson(...events.map((event) => ({ aac: 1, ...event }))) });
  expect((await box.json(['models'])).models).toMatchObject([
    { id: 'mine', tier: 'small', price: { input: 1, output: 2 }, price_source: 'settings' },
    { id: 'short@high', tier: 'large', price_source: 'catalog' },
    { id: 'odd', tier: null, price: null, sources: ['native'] },
  ]);
  expect((await box.json(['tools'])).tools).toMatchObject([
    { id: 'grep', source: 'settings', kind: 'deterministic', permitted: true },
    { id: 'fetch', source: 'settings', permitted: false },
    { id: 'rm', source: 'native', permitted: false },
    { id: 'fetch', source: 'native', permitted: false },
  ]);
});
