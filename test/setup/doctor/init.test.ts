import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { loadSettings } from '../../../src/settings/load.js';
import { fixture, sandbox } from '../../support/aac.js';

test('writes what it finds, sets no limit or ladder unasked, and is valid with every comment taken up', async () => {
  const box = sandbox();
  box.env.PATH = join(box.root, 'bin');
  for (const agent of ['claude', 'qwen']) chmodSync(box.write(`../bin/${agent}`, ''), 0o755);
  box.write('package.json', '\uFEFF{"scripts": {"test": "vitest"}}');
  box.write('yarn.lock', '');
  const recording = readFileSync(fixture('qwen/resumed.ndjson'), 'utf8').replaceAll(/"(session_)?id":"/g, '$&MODEL');
  for (const model of ['gpt-5', 'gpt-5-mini']) {
    await box.proxy([], { input: recording.replaceAll(/qwen3-coder-flash|MODEL/g, model) });
  }
  expect((await box.run(['init'])).stdout).toContain('aac trust');
  const text = box.read('aac.yaml');
  const task = { agent: 'qwen', verify: 'yarn test' };
  expect((await loadSettings(box)).project?.written).toEqual({ task });

  const schema = JSON.parse(readFileSync(fileURLToPath(/\$schema=(.*)/.exec(text)?.[1] ?? ''), 'utf8'));
  const validate = new Ajv({ strict: false }).compile(schema);
  expect(validate(parse(text)), JSON.stringify(validate.errors)).toBe(true);
  box.write('aac.yaml', text.replaceAll(/^( *)#(?=\S| {2})/gm, '$1'));
  const { settings } = await loadSettings(box);
  expect(settings).toMatchObject({ models: [{ id: 'gpt-5-mini' }, { id: 'gpt-5' }], limits: { max_cost: 5 } });
});

test('never replaces a file, and writes nothing in a dry run', async () => {
  const box = sandbox();
  box.write('aac.yaml', 'models: [mine]');
  expect(await box.run(['init'])).toMatchObject({ exitCode: 125, stderr: expect.stringContaining('left as it is') });
  expect(box.read('aac.yaml')).toBe('models: [mine]');
  expect((await box.run(['init', '--user', '--dry-run'])).stdout).toContain('#limits:');
  expect(existsSync(box.home)).toBe(false);
  await box.run(['init', '--user']);
  expect((await loadSettings(box)).user?.path).toBe(join(box.home, 'aac.yaml'));
});
