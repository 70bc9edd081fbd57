import { expect, test } from 'vitest';
import { writeSampleStore } from '../endpoints/dashboard/sample-store.js';
import { serving } from '../endpoints/server/serving.js';
import { sandbox, until } from '../support/aac.js';
import { PLAN, sidewaysOverflow, violations, visit } from './visit.js';

async function sampleServer() {
  const box = sandbox();
  const runs = await writeSampleStore(box.home, 2);
  return { ...(await serving(box)), ...runs };
}

test.for([
  ['light', 1280],
  ['dark', 1280],
  ['light', 340],
  ['dark', 340],
] as const)('every page passes axe-core and fits, in %s mode at %i pixels', async ([colorScheme, width]) => {
  const { url, escalated, routed, looped } = await sampleServer();
  const { page, card } = await visit(url, { colorScheme, viewport: { width, height: 800 } });
  const pages = [
    ['overview', 'Running now'],
    ['runs', 'All runs'],
    [`runs/${routed}`, 'Timeline'],
    [`runs/${escalated}`, 'Attempts'],
    [`runs/${looped}`, 'Timeline'],
    ['skills', 'Document'],
  ];
  for (const [path, title] of pages) {
    await page.goto(`${url}/#/${path}`);
    await card(title).waitFor();
    if (path === 'skills') await page.getByRole('textbox').fill(JSON.stringify(PLAN));
    expect(await violations(page), path).toEqual([]);
    expect(await sidewaysOverflow(page), path).toBe(0);
  }
});

test('the keyboard alone reaches the figures of a chart, a diff and the reasons for a decision', async () => {
  const { url } = await sampleServer();
  const { page, card } = await visit(url);
  const press = async (name: RegExp) => {
    const focused = () =>
      page.evaluate<string>(
        "document.activeElement.matches('a, button, summary') ? document.activeElement.textContent : ''",
      );
    for (let tabs = 0; !name.test(await focused()); tabs += 1) {
      expect(tabs, `Tab never reaches ${name}`).toBeLessThan(150);
      await page.keyboard.press('Tab');
    }
    expect(await page.evaluate('getComputedStyle(document.activeElement).outlineStyle')).toBe('solid');
    await page.keyboard.press('Enter');
  };
  await card('Running now').waitFor();
  await press(/^Skip to content/);
  await press(/^7 days/);
  await card('By model').locator('a[href*="days=7"]').first().waitFor();
  await press(/^Show as a table/);
  await page.getByRole('table', { name: 'Spend by day' }).getByRole('link').first().waitFor();
  await press(/^All runs/);
  await card('All runs').waitFor();
  await page.keyboard.press('Tab');
  await page.keyboard.type('backoff');
  await until(async () => (await page.locator('td a').allTextContents()).every((title) => /backoff/.test(title)));
  await card('Matching runs').getByRole('row').filter({ hasText: 'verified' }).first().getByRole('link').press('Enter');
  await card('Attempts').waitFor();
  await press(/^Diff/);
  await card('Attempts').getByText('{ retries: 3 }').waitFor();
  await press(/^Timeline/);
  await card('Verdict').waitFor();
  await press(/^Done/);
  await card('Timeline').locator('details[open]').getByText('Confidence').waitFor();
});
