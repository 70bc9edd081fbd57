import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { buildMemory } from '../../../src/tasks/learning/policy/build-memory.js';
import { projectRecord } from '../../../src/tasks/learning/policy/project-record.js';
import { rateInterval, signTest } from '../../../src/tasks/trials/answer/chance.js';
import { sandbox } from '../../support/aac.js';
import { seedTrial } from './seed.js';

const THIRTY: Parameters<typeof seedTrial>[1] = { haiku: [0.1, `${'1'.repeat(24)}000000`], opus: [1, '1'.repeat(30)] };

test('intervals and chances are those of the textbook', () => {
  // Newcombe (1998) gives these Wilson intervals.
  expect(rateInterval(81, 263)).toEqual({ low: expect.closeTo(0.2553, 4), high: expect.closeTo(0.3662, 4) });
  expect(rateInterval(0, 20)).toEqual({ low: 0, high: expect.closeTo(0.1611, 4) });
  expect([signTest(6, 0), signTest(1, 9), signTest(3, 3), signTest(0, 0)]).toEqual([2 / 64, 22 / 1024, 1, 1]);
});

test('fits the ladder that `aac ladder` does, and writes it without touching the rest of the file', async () => {
  const box = sandbox();
  seedTrial(box, THIRTY);
  box.write(
    'aac.yaml',
    '# Mine\r\nmodels: [{id: old, price: {input: 1, output: 2}}]\r\ntask:\r\n  verify: make # quick\r\n',
  );
  await box.run(['trust']);
  const answer = await box.json(['trial', '--last', '--outcomes', 'o.csv']);
  expect(answer.pairs).toMatchObject([{ wins: 6, losses: 0, could_be_chance: false }]);
  expect(answer.ladder).toMatchObject({ ladder: ['haiku', 'opus'], false_pass: 0, top_model: 'opus' });
  // $0.10, and $1 for one task in five, against $1.
  expect(answer.ladder.saving_against_top).toBeCloseTo(0.7, 1);
  expect(answer.ladder).toMatchObject(await box.json(['ladder', '--outcomes', 'o.csv', '--false-pass', '0']));

  const { stdout, stderr } = await box.run(['trial', '--last']);
  expect(stdout).toMatch(/haiku +24\/30 +63-90% +\$3\.00 +\$0\.125 +1m0s +claude 2\.1\.0/);
  expect(stdout).toMatch(/100% ┤ {39}B/);
  expect([stderr, parse(box.read('aac.yaml')).models.length]).toEqual([expect.stringContaining('--last --write'), 1]);
  await box.run(['trial', '--last', '--write']);
  expect(parse(box.read('aac.yaml'))).toEqual({
    models: ['haiku', 'opus'],
    task: { verify: 'make', agent: 'claude' },
    prices: { old: { input: 1, output: 2 } },
  });
  expect(box.read('aac.yaml')).toMatch(/^# Mine\r\n[\s\S]*# quick\r\n/);
  expect(await box.json(['trust', '--show'])).toMatchObject({ trusted: true });
});

test('tests that pass wrong work take the saving away, and few tasks fit no ladder', async () => {
  const [box, few] = [sandbox(), sandbox()];
  seedTrial(box, { ...THIRTY, haiku: [0.1, `${'1'.repeat(24)}pppppp`] });
  expect((await box.json(['trial', '--last'])).ladder).toMatchObject({ ladder: ['opus'], false_pass: 1 });
  seedTrial(few, { haiku: [0.1, '10'], opus: [1, '11'] });
  expect(await few.run(['trial', '--last', '--write'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('2 tasks are too few to fit a ladder'),
    stderr: expect.stringContaining('no ladder to write'),
  });
});

test('the learned policy is told what a ladder would have met', () => {
  const box = sandbox();
  seedTrial(box, THIRTY);
  const { outcomes } = projectRecord(box);
  expect(
    buildMemory({ ladder: ['haiku', 'opus'], outcomes, history: [], seed: 0, exploration: 0 }).statistics,
  ).toMatchObject([
    { rung: 'haiku', after: null, attempts: 30, passes: 24 },
    { rung: 'opus', after: 'haiku', attempts: 6, passes: 6 },
  ]);
});
