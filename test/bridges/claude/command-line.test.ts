import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Invocation, taskCommand } from '../../../bridges/claude/command-line.js';
import { claude } from '../../../bridges/claude/index.js';
import { observeLines } from './scripted.js';

const words = (line: string) => line.split(' ');
const read = (line: string) => Invocation.of(words(line)) as Invocation;

test.each([
  ['claude -p fix', 'fix'],
  ['claude fix -p --model opus', 'fix'],
  ['claude --model opus --max-turns 3 -p fix', 'fix'],
  ['claude --model=opus fix -p', 'fix'],
  ['claude -cp fix', 'fix'],
  ['claude -p --resume abc fix', 'fix'],
  ['claude -p --allowedTools Bash Read --verbose fix', 'fix'],
  ['claude -p --allowedTools Bash fix', undefined],
  ['claude -p --allowedTools Bash -- --fix', '--fix'],
  ['claude -p --append-system-prompt --terse fix', 'fix'],
  ['npx @anthropic-ai/claude-code@2 -p fix', 'fix'],
  ['./my-claude -p fix', 'fix'],
  ['claude -p --input-format stream-json fix', undefined],
])('finds the prompt of `%s`', (line, prompt) => {
  expect(read(line).prompt).toBe(prompt);
});

test('doubts a prompt only when an unknown option may own it', () => {
  expect(read('claude -p --new-option fix').doubtfulOption).toBe('--new-option');
  expect(read('claude -p fix --new-option value').doubtfulOption).toBeUndefined();
  expect(read('claude -p --new-option=value fix').doubtfulOption).toBeUndefined();
});

test('detects the program, not a word that looks like it', () => {
  expect(claude.detectCommand?.(words('/usr/local/bin/claude -p x'))).toBe(true);
  expect(claude.detectCommand?.(words('echo claude'))).toBe(false);
});

test("resumes with the user's flags and no second choice of conversation", () => {
  expect(read('claude -c -p fix --fork-session --tools Bash Read').resume('S', 'go')).toEqual(
    words('claude -p --tools Bash Read --resume S go'),
  );
  expect(read('claude --model opus').resume('S', 'go')).toEqual(words('claude --model opus --resume S'));
  expect(read('claude -p fix --no-session-persistence').resume('S', 'go')).toBeUndefined();
});

test("a task's prompt survives a leading dash and the user's list of tools", () => {
  const args = words('--allowedTools Bash');
  const task = Invocation.of(taskCommand({ prompt: '--help me', model: 'sonnet@high', conversation: 'S', args }));
  expect(task?.prompt).toBe('--help me');
  expect(['--model', '--effort', '--resume'].map((name) => task?.value(name))).toEqual(['sonnet', 'high', 'S']);
});

test.each([
  ['claude', { usage: 'none', steps: false }],
  ['claude -p x', { usage: 'request', steps: true }],
  ['claude -p x --output-format json', { usage: 'turn', steps: false }],
  ['claude -p x --output-format stream-json --verbose', { usage: 'request', steps: true }],
])('says what `%s` shows', (line, visibility) => {
  expect(observeLines([], { command: words(line) }).session.visibility).toMatchObject(visibility);
});

test('takes the model from the settings in their order, and pins only one on the command line', () => {
  const root = mkdtempSync(join(tmpdir(), 'claude-settings-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const folder of ['home', 'project']) mkdirSync(join(root, folder, '.claude'), { recursive: true });
  writeFileSync(join(root, 'home/.claude/settings.json'), '\uFEFF{"model":"user"}\r\n');
  writeFileSync(join(root, 'project/.claude/settings.json'), '{"model":"project"}');
  writeFileSync(join(root, 'project/.claude/settings.local.json'), '{broken');
  const start = (line: string, env = {}) => {
    const host = { command: words(line), cwd: join(root, 'project'), env: { HOME: join(root, 'home'), ...env } };
    const { all } = observeLines([], host);
    return [all('conversation')[0]?.model, all('hello')[0]?.pinned_model];
  };
  expect(start('claude -p x')).toEqual(['project', undefined]);
  expect(start('claude -p x --setting-sources user')).toEqual(['user', undefined]);
  expect(start('claude -p x --settings {"model":"given"}')).toEqual(['given', undefined]);
  expect(start('claude -p x', { ANTHROPIC_MODEL: 'env' })).toEqual(['env', undefined]);
  expect(start('claude -p x --model flag', { ANTHROPIC_MODEL: 'env' })).toEqual(['flag', 'flag']);
});
