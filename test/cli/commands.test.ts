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
  ['', 0, /Run an agent:\n +aac run +Solve/],
  ['--help --all', 0, /Choose skills:\n +aac stack status +The installed/],
  ['help --all', 0, /aac team sync/],
  ['proxy claude -p hi', 125, /\n {2}aac proxy -- claude -p hi\n$/],
  ['proxy --max-cost 2 --steer codex exec hi', 125, /\n {2}aac proxy --max-cost 2 --steer -- codex exec hi\n$/],
  ['proxy --max-cots 2 -- claude', 125, /^aac: Unknown argument: max-cots; see/],
  ['report --no-such-flag --x', 125, /^aac: Unknown arguments: such-flag, x; see/],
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

test('the help fits 30 lines of 80 columns, and --all has every command', async () => {
  const [short, all] = await Promise.all([sandbox().run(['--help']), sandbox().run(['--help', '--all'])]);
  const lines = short.stdout.trimEnd().split('\n');
  expect(lines.length).toBeLessThanOrEqual(30);
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
  expect(COMMANDS.filter(({ name }) => !all.stdout.includes(`aac ${name} `))).toEqual([]);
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
