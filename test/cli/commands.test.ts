import { expect, test } from 'vitest';
import { COMMANDS } from '../../src/cli/registry.js';
import { sandbox } from '../support/aac.js';

test.each(COMMANDS.map(({ name, summary }) => [name, summary]))('aac %s has help', async (name, summary) => {
  const { stdout, exitCode } = await sandbox().run([...name.split(' '), '--help']);
  expect(exitCode).toBe(0);
  expect(stdout).toContain(summary);
  expect(stdout).toContain(`aac ${name}`);
});

test('names an unknown command', async () => {
  expect(await sandbox().run(['prxy'])).toMatchObject({ exitCode: 125, stderr: expect.stringContaining('"prxy"') });
});

test.each([
  ['', 0, /Choose skills:\n +aac stack status +The installed/],
  ['-h', 0, /^aac meters/],
  ['-V', 0, /^\d+\.\d+\.\d+\n$/],
  ['stack', 0, /aac stack plan +The files/],
  ['team help', 0, /aac team sync +Upload/],
  ['help stack plan', 0, /^The files that an apply/],
  ['prxy --help', 125, /no command "prxy"/],
  ['stack nope --json', 125, /no command "stack nope"; `aac stack --help`/],
  ['--nope', 125, /no command "--nope"/],
  ['status --version', 125, /Unknown argument: version; see `aac status --help`/],
  ['run --max-cost', 125, /^aac: Not enough arguments following: max-cost; see `aac run --help`\n$/],
  ['stack status extra', 125, /unexpected "extra"/],
])('`aac %s` exits %i', async (line, exitCode, text) => {
  const result = await sandbox().run(line.split(' ').filter(Boolean));
  expect(result).toMatchObject({ exitCode, [exitCode ? 'stderr' : 'stdout']: expect.stringMatching(text) });
});

test('routes a goal, and says why each candidate lost', async () => {
  const box = sandbox();
  box.write('aac.yaml', 'models: [a, b]\ntools: [{id: grep, deterministic: true, capabilities: [search]}]');
  const verdicts = ({ candidates }) => candidates.map(({ resource, lost_because }) => [resource, lost_because]);
  expect(await box.json(['route', '--goal', 'Search for TODO'])).toMatchObject({
    action: 'CALL_DETERMINISTIC_TOOL',
    resource: 'grep',
  });
  expect(verdicts(await box.json(['route', '--goal', 'Fix the build']))).toEqual([
    ['grep', 'not_needed_for_this_step'],
    ['a', undefined],
    ['b', 'costs_more'],
  ]);
});
