import { expect, test } from 'vitest';
import { loadSettings } from '../../src/settings/load.js';
import { bytes, dollars, duration, share, wholeNumber } from '../../src/settings/quantities.js';
import { sandbox } from '../support/aac.js';

const load = (box: ReturnType<typeof sandbox>, trust?: string) => loadSettings({ cwd: box.cwd, env: box.env, trust });

test.each([
  [duration, { '90': 90_000, '1h30m': 5_400_000, '1.5s': 1500, '250ms': 250 }, ['', 'soon', '-1s', '0', '5x', '1,5s']],
  [dollars, { $2: 2, '0.50': 0.5, '1e-4': 0.0001, '0': 0 }, ['', '-1', '1,50', 'NaN', 'Infinity']],
  [wholeNumber, { '500k': 500_000, '1.1M': 1_100_000, '1_000': 1000 }, ['1.5', '-3', '2mb', 'many']],
  [share, { '80%': 0.8, '0.5': 0.5 }, ['80', '120%']],
  [bytes, { '32MiB': 33_554_432, '1000': 1000 }, ['0', 'big']],
])('reads quantities as people write them (%#)', (schema, good, bad) => {
  for (const [text, value] of Object.entries(good)) expect(schema.parse(text)).toBe(value);
  for (const text of bad) expect(schema.safeParse(text).success, text).toBe(false);
});

test.each([
  ['limits:\n  max_cost: lots', /aac\.yaml: limits\.max_cost: expected dollars.*"lots"/],
  ['limit:\n  max_cost: 1', /aac\.yaml: limit: unknown key/],
  ['models: [{id: a, tier: huge}]', /aac\.yaml: models\.0\.tier: .*"huge"/],
  ['limits: [', /aac\.yaml: .*line 1/],
  ['- a list', /aac\.yaml: expected object/],
])('refuses %j before anything is spawned', async (text, message) => {
  const box = sandbox();
  box.write('aac.yaml', text);
  expect(await box.run(['proxy', '--', 'echo', 'ran'])).toMatchObject({
    exitCode: 125,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});

test.each([
  [['--max-cost', 'abc'], /--max-cost: .*"abc"/],
  [['--max-cots', '1'], /max-cots/],
  [['--bridge', 'nope'], /"nope".*native/],
  [['--policy', './gone.mjs'], /gone\.mjs/],
  [['--models', 'a,,b'], /--models/],
  [['--summary', 'no/such/folder'], /--summary/],
])('refuses the flags %j', async (flags, message) => {
  expect(await sandbox().run(['proxy', ...flags, '--', 'echo', 'ran'])).toMatchObject({
    exitCode: 125,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});

test('reads a file with a byte order mark, CRLF, UTF-16 or an empty section like a clean one', async () => {
  const box = sandbox();
  const text = '\ufeff# mine\r\n\r\ncontroller:\r\nlimits:\r\n  max_steps: 3\r\n';
  for (const encoding of ['utf8', 'utf16le'] as const) {
    box.write('aac.yaml', Buffer.from(text, encoding));
    expect((await load(box)).settings.limits.max_steps).toBe(3);
  }
});

test('lets an untrusted project tighten limits, but not loosen them or run commands', async () => {
  const box = sandbox();
  box.write(`${box.home}/aac.yaml`, 'limits: {max_cost: 5, max_steps: 50, max_time: 1m}');
  box.write(
    'aac.yaml',
    'limits: {max_cost: 9, max_steps: 10}\nprices: {m: {input: 0, output: 0}}\ncontroller: {policy: ./p.mjs}\ncheckers: [{files: a, command: b}]',
  );
  const { settings, project } = await load(box);
  expect(settings).toMatchObject({
    limits: { max_cost: 5, max_steps: 10, max_time: 60_000 },
    controller: { policy: 'rules' },
    checkers: [],
  });
  expect(settings.prices).toEqual({});
  expect((await load(box, project.digest)).settings).toMatchObject({
    limits: { max_cost: 9 },
    controller: { policy: box.path('p.mjs') },
  });
  await expect(load(box, 'other')).rejects.toThrow(/has changed/);
});

test('runs a project’s agent only while that content is trusted', async () => {
  const box = sandbox();
  box.write('aac.yaml', 'agents: {mine: echo ran}');
  const refused = { exitCode: 125, stdout: '', stderr: expect.stringContaining('aac trust') };
  expect(await box.run(['connect', 'mine'])).toMatchObject(refused);
  await box.run(['trust']);
  expect(await box.run(['connect', 'mine'])).toMatchObject({ exitCode: 0, stdout: 'ran\n' });
  box.write('aac.yaml', 'agents: {mine: echo changed}');
  expect(await box.run(['connect', 'mine'])).toMatchObject(refused);
});
