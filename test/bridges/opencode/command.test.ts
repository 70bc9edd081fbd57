import { expect, test } from 'vitest';
import { acp } from '../../../bridges/acp/index.js';
import { opencode } from '../../../bridges/opencode/index.js';

const observe = (line) => opencode.observe({ command: line.split(' ') });

test.each([
  ['opencode run hello', 'opencode'],
  ['npx -y opencode-ai@1.19.5 --log-level DEBUG run acp', 'opencode'],
  ['opencode acp', 'acp'],
  ['npx opencode-ai acp', 'acp'],
  ['gemini --experimental-acp', 'acp'],
  ['npx -y @vendor/some-acp@2', 'acp'],
  ['opencode serve', undefined],
  ['cat notes-acp', undefined],
  ['echo opencode run', undefined],
])('%s is detected as %s', (line, name) => {
  expect([acp, opencode].find((bridge) => bridge.detectCommand(line.split(' ')))?.name).toBe(name);
});

test('plain text output shows no usage and no steps', () => {
  expect(observe('opencode run hello').visibility).toMatchObject({ usage: 'none', steps: false });
  expect(observe('opencode run --format=json hello').visibility).toMatchObject({ usage: 'request', steps: true });
});

test("the resume command keeps the user's flags, but not the first prompt, its files or a password", () => {
  const session = observe('npx opencode-ai run Fix it -m p/m -f a.txt b.txt --title T -c -p secret --agent plan');
  expect(session.resumeCommand('ses_1', 'Go on').join(' ')).toBe(
    'npx opencode-ai run -m p/m --agent plan --session ses_1 -- Go on',
  );
});

test('a task names its model and effort, and its prompt is never taken for an option or a file', () => {
  const command = opencode.taskCommand({ prompt: '--fix', model: 'p/m@high', args: ['-f', 'a.txt'] });
  expect(command.join(' ')).toBe(
    'opencode run --format json --title=--fix --model p/m --variant high -f a.txt -- --fix',
  );
});
