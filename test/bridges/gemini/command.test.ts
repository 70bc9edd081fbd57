import { expect, test } from 'vitest';
import {
  pinnedModel,
  readCommand,
  resumeCommand,
  runsHeadlessTask,
  taskCommand,
} from '../../../bridges/gemini/command.js';
import { gemini } from '../../../bridges/gemini/index.js';

const words = (line: string) => line.split(' ');
const read = (args: string) => readCommand(words(`gemini ${args}`));

test.each([
  ['gemini -p x', true],
  ['/usr/bin/gemini.cmd', true],
  ['npx @google/gemini-cli@0.72.0 -p x', true],
  ['claude -p gemini', false],
])('detects %s: %s', (line, expected) => {
  expect(gemini.detectCommand?.(words(line))).toBe(expected);
});

test.each([
  ['gemini -p old -m pro --yolo', 'gemini -m pro --yolo --resume ID -p next'],
  ['gemini fix the test --approval-mode yolo', 'gemini --approval-mode yolo --resume ID -p next'],
  ['gemini --resume -e a b --prompt=old', 'gemini -e a b --resume ID -p next'],
  ['npx @google/gemini-cli --session-id S -y -- old words', 'npx @google/gemini-cli -y --resume ID -p next'],
])('resumes %s with its own flags', (line, expected) => {
  expect(resumeCommand(words(line), 'ID', 'next')).toEqual(words(expected));
});

test('a task streams, pins its model and keeps a dashed prompt a prompt', () => {
  expect(taskCommand({ prompt: '--yolo', model: 'pro@high', args: words('-o json -m flash') })).toEqual(
    words('gemini --output-format stream-json --model pro --prompt=--yolo'),
  );
});

test('`auto` pins nothing', () => {
  expect(['-m auto', '-m auto-gemini-3', '--model=pro'].map(read).map(pinnedModel)).toEqual([
    undefined,
    undefined,
    'pro',
  ]);
});

test.each(['mcp list', '--version', '-i hello', '--list-sessions'])('%s is no headless task', (line) => {
  expect(runsHeadlessTask(read(line))).toBe(false);
});
