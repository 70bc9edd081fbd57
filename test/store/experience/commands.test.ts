import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { rememberFailure } from '../../../src/store/experience/remember.js';
import { retire } from '../../../src/store/experience/write.js';
import { sandbox } from '../../support/aac.js';
import { solvedBefore } from './repository.js';

test('an empty store gives a hint, and is not created', async () => {
  const box = sandbox();
  expect((await box.run(['experience', 'list'])).stdout).toMatch(/^No experience in this repository yet/);
  expect(await box.run(['experience', 'show', 'abc'])).toMatchObject({ exitCode: 125, stderr: /no experience abc/ });
  expect(existsSync(box.home)).toBe(false);
});

test('lists and shows as plain text, and gives the exact patch', async () => {
  const { run, json, id, patch } = await solvedBefore('Fix the \x1b[2Jfailing\ntest');
  expect((await run(['experience', 'list'])).stdout).toMatch(/result +0 {2}Fix the failing test\n$/);
  expect(await json(['experience', 'list', 'fix', 'test'])).toMatchObject({ experiences: [{ id, has_patch: true }] });
  const { stdout } = await run(['experience', 'show', id.slice(0, 4)]);
  expect(stdout).toMatch(/by haiku for \$0\.02.*Fix the failing\n {2}test.*bash npm test \(failed\).*\+export/s);
  expect((await run(['experience', 'show', id, '--patch'])).bytes).toEqual(patch);
});

test('forgets only what is named, and nothing when one name is wrong', async () => {
  const { run, json, db, id, stored } = await solvedBefore();
  const failure = { folder: '', goal: 'Other', changed: [], reason: 'red' };
  const here = rememberFailure(db, { ...failure, repository: stored().repository });
  const elsewhere = rememberFailure(db, { ...failure, repository: 'example.com/a/b' });
  retire(db, id, 'red');
  for (const words of [[], [id, 'nothing']]) expect((await run(['experience', 'forget', ...words])).exitCode).toBe(125);
  expect(await json(['experience', 'forget', '--retired'])).toEqual({ forgotten: [id] });
  expect(await json(['experience', 'forget', '--all'])).toEqual({ forgotten: [here] });
  expect(await json(['experience', 'list', '--all-projects'])).toMatchObject({ experiences: [{ id: elsewhere }] });
});
