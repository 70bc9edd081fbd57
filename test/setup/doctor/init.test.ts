import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { loadSettings } from '../../../src/settings/load.js';
import { fixture, ROOT, sandbox } from '../../support/aac.js';

test('writes what it finds, sets no limit unasked, and is valid with every comment taken up', async () => {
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
  expect((await loadSettings(box)).project?.written).toEqual({ task, models: ['gpt-5-mini', 'gpt-5'] });
  expect(text).not.toMatch(/[\s=:]\/\w/);

  const schema = JSON.parse(readFileSync(join(ROOT, 'dist/schema/settings.json'), 'utf8'));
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

function withHarnesses(...names: string[]) {
  const box = sandbox();
  box.env.PATH = join(box.root, 'bin');
  for (const name of names) chmodSync(box.write(`../bin/${name}`, ''), 0o755);
  return box;
}

test('takes the only harness and its own models, says why, and names the flag that allows edits', async () => {
  const box = withHarnesses('gemini');
  box.write('go.mod', 'module a');
  const { stdout, stderr } = await box.run(['init']);
  expect(parse(box.read('aac.yaml'))).toEqual({
    models: ['gemini-3.5-flash-lite', 'gemini-3.1-pro-preview'],
    task: { agent: 'gemini', verify: 'go test ./...' },
  });
  expect(stdout).toMatch(/the only harness[\s\S]*the small and the large one[\s\S]*go test/);
  expect(stderr).toContain('`-- --approval-mode auto_edit`');
});

test("flags win over the user's own file, and that wins over what is installed", async () => {
  const box = withHarnesses('claude', 'codex');
  box.write(join(box.home, 'aac.yaml'), 'models: [a, b]\ntask: {agent: codex}');
  const chosen = async (...flags: string[]) => {
    const { agents, models } = await box.json(['init', '--dry-run', ...flags]);
    return [agents[0], ...models];
  };
  expect(await chosen()).toEqual(['codex', 'a', 'b']);
  expect(await chosen('--agent', 'claude')).toEqual(['claude', 'haiku', 'opus']);
  expect(await chosen('--models', 'c,d')).toEqual(['codex', 'c', 'd']);
  expect([(await box.run(['init', '--agent', 'nobody'])).exitCode, existsSync(box.path('aac.yaml'))]).toEqual([
    125,
    false,
  ]);
});

test('the ladder that it writes for one harness is not given to another', async () => {
  const box = withHarnesses('claude');
  await box.run(['init']);
  const rungsFor = async (...flags: string[]) =>
    (await box.json(['run', 'Fix', '--verify', 'true', '--in-place', '--dry-run', ...flags])).rungs.map(
      ({ rung }) => rung,
    );
  expect([await rungsFor(), await rungsFor('--agent', 'codex')]).toEqual([['haiku', 'opus'], ['codex']]);
});

test('has packages installed only where the tests need them and they are missing', async () => {
  const box = withHarnesses();
  const setupFor = async (test: string) => {
    box.write('package.json', JSON.stringify({ scripts: { test }, devDependencies: { vitest: '4' } }));
    return parse((await box.run(['init', '--dry-run'])).stdout).task.setup;
  };
  box.write('package-lock.json', '{}');
  expect([await setupFor('vitest'), await setupFor('node --test')]).toEqual(['npm ci', undefined]);
  box.write('node_modules/vitest/package.json', '{}');
  expect(await setupFor('vitest')).toBeUndefined();
});

test('init and install each take --user and --scope', async () => {
  const box = withHarnesses('claude');
  expect((await box.json(['init', '--dry-run', '--scope', 'user'])).path).toBe(join(box.home, 'aac.yaml'));
  expect((await box.json(['init', '--dry-run', '--scope', 'project'])).path).toBe(box.path('aac.yaml'));
  expect((await box.json(['install', '--user', 'claude', '--dry-run'])).scope).toBe('user');
  for (const command of ['init', 'install', 'uninstall'])
    expect((await box.run([command, '--user', '--scope', 'project'])).stderr).toContain('cannot be used together');
});
