import { execSync } from 'node:child_process';
import { chmodSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openJournal } from '../../../src/setup/changes/journal.js';
import { openDatabase } from '../../../src/store/database.js';
import { serving } from '../../endpoints/server/serving.js';
import { ndjson, sandbox } from '../../support/aac.js';
import { readTree } from '../changes/tree.js';

/** The machine's own agents are not on its PATH. */
function bareSandbox() {
  const box = sandbox();
  box.env.PATH = join(box.root, 'bin');
  return {
    ...box,
    async findings() {
      const { stdout, exitCode } = await box.run(['doctor', '--json']);
      return { exitCode, ...Object.fromEntries(JSON.parse(stdout).findings.map((found) => [found.check, found])) };
    },
  };
}

test('finds no problem in a fresh home, and creates nothing, even through a CLI that would', async () => {
  const box = bareSandbox();
  chmodSync(box.write('../bin/codex', '#!/bin/sh\n: > "$HOME/.made"; echo "codex-cli 1.2.3"'), 0o755);
  const before = readTree(box.root);
  expect(await box.findings()).toMatchObject({
    exitCode: 0,
    node: { status: 'ok' },
    sqlite: { status: 'ok' },
    store: { status: 'ok' },
    codex: { status: 'ok', detail: expect.stringContaining('1.2.3') },
    'codex hooks': { status: 'advice', remedy: 'aac install codex' },
    server: { status: 'advice', remedy: 'aac serve' },
    models: { status: 'advice', remedy: expect.stringContaining('aac init') },
  });
  expect(readTree(box.root)).toEqual(before);
});

test('names a model that was used with no price, until it has one, and leaves the store as it is', async () => {
  const box = bareSandbox();
  const usage = (model: string, cost_usd?: number) => ({ aac: 1, type: 'usage', model, input: 5, cost_usd });
  await box.proxy([], { input: ndjson(usage('home-made'), usage('self-priced', 0.1), usage('gpt-5-mini')) });
  const before = readTree(box.root);
  const prices = { status: 'problem', detail: expect.stringMatching(/^home-made is unpriced/) };
  expect(await box.findings()).toMatchObject({ exitCode: 1, prices });
  expect(readTree(box.root)).toEqual(before);

  box.write('aac.yaml', 'models: [home-made, gpt-5-mini]\nprices: {home-made: {input: 1, output: 2}}');
  const server = await serving(box);
  expect(await box.findings()).toMatchObject({
    exitCode: 0,
    prices: { status: 'ok' },
    models: { status: 'ok' },
    server: { status: 'ok', detail: expect.stringContaining(server.url) },
  });
});

test('reports bad settings, a corrupt store and a lost adapter together, with commands that mend them', async () => {
  const box = bareSandbox();
  const adapter = box.write('acme.mjs', "export default { name: 'acme', api: { min: 1, max: 1 } };");
  await box.run(['adapter', 'install', adapter]);
  rmSync(adapter);
  const settings = box.write('aac.yaml', 'limits: {max_cots: 1}');
  box.write('../data/aac.db', 'not a database, though long enough to have a header');
  const found = await box.findings();
  expect(found).toMatchObject({
    exitCode: 1,
    settings: {
      status: 'problem',
      detail: expect.stringContaining('max_cots'),
      remedy: expect.stringContaining(settings),
    },
    store: { status: 'problem' },
    'adapter acme': { status: 'problem', remedy: 'aac adapter remove acme' },
  });
  execSync(found.store.remedy);
  expect((await box.findings()).store.status).toBe('ok');
});

test('reports a store from a newer aac, an interrupted change, and a project that is not trusted', async () => {
  const box = bareSandbox();
  mkdirSync(box.home);
  openDatabase(box.home).exec('UPDATE schema_versions SET version = 999').close();
  const vacated = { before: [], after: [] };
  openJournal(box.home, { version: 1, id: 'a', owner: 'install', digest: '', steps: [], vacated }, []);
  box.write('aac.yaml', 'agents: {mine: ./agent}');
  expect(await box.findings()).toMatchObject({
    store: { status: 'problem', detail: expect.stringContaining('newer aac') },
    changes: { status: 'problem', remedy: 'aac recover' },
    settings: { status: 'advice', remedy: 'aac trust' },
  });
});
