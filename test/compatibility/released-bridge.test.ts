import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import { expect, test } from 'vitest';
import { ndjson, parseLines, ROOT, sandbox } from '../support/aac.js';

const FOLDER = join(ROOT, 'test/compatibility/released-bridge');

async function installed() {
  const box = sandbox();
  const { code } = transformSync(readFileSync(join(FOLDER, 'bridge.ts'), 'utf8'), { loader: 'ts' });
  expect(await box.run(['adapter', 'install', box.write('bridge.mjs', code)])).toMatchObject({ exitCode: 0 });
  return box;
}

test('a bridge written against 0.1.0 still type-checks', () => {
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  const { status, stdout } = spawnSync(process.execPath, [tsc, '-p', FOLDER], { encoding: 'utf8' });
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
});

test('it vetoes, nudges and switches through its SteeringHost', async () => {
  const box = await installed();
  box.write('aac.yaml', 'tools: [{ id: deploy, permitted: false }]');
  const agent = [process.execPath, join(FOLDER, 'old-agent.mjs')];
  const { stdout, summary } = await box.proxy(['--steer', '--models', 'small,large', '--', ...agent]);
  expect(parseLines(stdout).filter(({ message }) => message)).toMatchObject([
    { veto: true, message: expect.stringContaining('deploy is not permitted') },
    { message: expect.stringContaining('3 times') },
    { model: 'large' },
  ]);
  expect(summary).toMatchObject({ bridge: 'old', tokens: { input: 40, output: 4 }, decisions: { applied: 3 } });
});

test('it reads a log and is advised through its HookHost', async () => {
  const box = await installed();
  box.write('aac.yaml', 'limits: { max_tokens: 100 }');
  const log = box.write('log.jsonl', ndjson({ type: 'usage', model: 'small', input: 200, output: 1 }));
  const input = JSON.stringify({ session: 's', log });
  const { stdout } = await box.run(['hook', 'old'], { input, env: { AAC_HOOK_BUDGET_MS: '60000' } });
  expect(JSON.parse(stdout).stop).toContain('aac lift');
});
