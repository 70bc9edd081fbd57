import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { ROOT, sandbox, until } from '../support/aac.js';

const tsx = pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href;
const typescript = (name: string) => [process.execPath, '--import', tsx, join(ROOT, 'examples', name)];
const hasPython = spawnSync('python3', ['--version']).status === 0;
const alone = ([file, ...args]: string[], env: object) => execa(file, args, { env, extendEnv: false });
// 1,000 tokens in and 100 out, at $1 and $5 a million and then at $5 and $25.
const BOTH_MODELS_USD = 0.0015 + 0.0075;

describe.for([
  { name: 'TypeScript', command: typescript('agent-client.ts'), skip: false },
  { name: 'Python', command: ['python3', join(ROOT, 'examples/agent.py')], skip: !hasPython },
])('the $name agent', ({ command, skip }) => {
  test('starts small and escalates after a wrong answer', { skip }, async () => {
    const { exitCode, stderr, summary } = await sandbox().proxy(['--bridge', 'native', '--', ...command]);
    expect(stderr).toContain('small says 381\nlarge says 391\n');
    expect(summary.decisions).toMatchObject({ applied: 2, by_action: { RUN_SMALL_MODEL: 1, RUN_LARGE_MODEL: 1 } });
    expect(summary.cost.usd).toBeCloseTo(BOTH_MODELS_USD, 9);
    expect(exitCode).toBe(0);
  });

  test('stops when it is told to', { skip }, async () => {
    const { exitCode, stderr } = await sandbox().proxy(['--bridge', 'native', '--max-steps', '1', '--', ...command]);
    expect(stderr).not.toContain('large says');
    expect(exitCode).toBe(124);
  });

  test('runs on its own default without aac', { skip }, async () => {
    const { stdout, stderr } = await alone(command, { PATH: process.env.PATH });
    expect({ stdout, stderr }).toEqual({ stdout: '', stderr: 'large says 391' });
  });
});

test('the TypeScript agent is steered over a socket', async () => {
  const box = sandbox();
  const path = join(box.root, 'aac.sock');
  const proxy = box.startProxy(['--listen', path]);
  await until(() => proxy.soFar().stderr.includes('listening'));
  const { stderr } = await alone([...typescript('agent-client.ts'), path], box.env);
  expect(stderr).toBe('small says 381\nlarge says 391');
  await until(() => proxy.soFar().stderr.includes('completed'));
  expect(proxy.summaries()[0].cost.usd).toBeCloseTo(BOTH_MODELS_USD, 9);
});

test('the in-process agent escalates too', async () => {
  const { stdout, stderr } = await alone(typescript('agent-runtime.ts'), sandbox().env);
  expect(stderr).toBe('small says 381\nlarge says 391');
  expect(JSON.parse(stdout).cost.usd).toBeCloseTo(BOTH_MODELS_USD, 9);
});
