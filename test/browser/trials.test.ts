import { expect, test } from 'vitest';
import { serving } from '../endpoints/server/serving.js';
import { sandbox } from '../support/aac.js';
import { history, REAL_FIX, WRONG_FIX } from '../tasks/trials/history.js';
import { seedTrial } from '../tasks/trials/seed.js';
import { expectAccessible, rowsOf, shows, visit } from './visit.js';

test('says how to begin, and then shows a trial as it arrives, with its plot and its ladder', async () => {
  const box = sandbox();
  const { page, card } = await visit((await serving(box)).url);
  await page.getByRole('link', { name: 'Trials' }).click();
  await page.getByText('There has been no trial yet').waitFor();
  seedTrial(box, { haiku: [0.1, `${'1'.repeat(24)}000000`], opus: [1, '1'.repeat(30)] });
  await shows(() => rowsOf(page, 'Models')).toEqual([
    ['haiku', '24/30', '63-90%', '$3.00', '$0.125', '1m0s', 'claude 2.1.0'],
    ['opus', '30/30', '89-100%', '$30.00', '$1.00', '1m0s', 'claude 2.1.0'],
  ]);
  await card('Models').getByRole('img', { name: 'Tasks solved, against the cost of a task' }).waitFor();
  expect(await card('Ladder').innerText()).toContain('--models haiku,opus');
  expect(await card('Tasks').innerText()).toContain('Mend <b>0</b>');
});

test('shows each attempt beside the real fix', async () => {
  const box = history({ small: [WRONG_FIX], large: [REAL_FIX] }, ['one']);
  await box.trial();
  const { page, card } = await visit(`${(await serving(box)).url}/#/trials`);
  await card('Tasks').getByText('Mend one').click();
  await shows(() => card('Tasks').locator('.added').allInnerTexts()).toEqual(
    ['+right', '+grep -q right src/one', '+other', '+right'].map((line) => `${line}\n`),
  );
  await expectAccessible(page);
  await page.getByRole('link', { name: 'Runs' }).click();
  await shows(() => page.getByRole('link', { name: 'Trial: Mend one' }).count()).toBe(2);
});
