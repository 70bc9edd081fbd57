import { expect, test } from 'vitest';
import { serving } from '../endpoints/server/serving.js';
import { DIGEST, MANIFEST, PLAN, visit } from './visit.js';

test('shows a pasted manifest as text, and neither sends nor keeps it', async () => {
  const { page, card, requests } = await visit(`${(await serving()).url}/#/skills`);
  await page.getByRole('textbox').fill(JSON.stringify({ ...MANIFEST, goals: ['<img src=x> testing'] }));
  await card('Manifest').getByText('<img src=x> testing').waitFor();
  expect(await page.locator('main img').count()).toBe(0);
  expect(requests.filter((url) => !/\/(#\/skills|assets\/[\w.-]+|api\/(events|skill-targets))?$/.test(url))).toEqual(
    [],
  );
  expect(await page.evaluate('localStorage.length + sessionStorage.length + document.cookie.length')).toBe(0);
  await page.reload();
  expect(await page.getByRole('textbox').inputValue()).toBe('');
});

test('opens a plan as editors save it, and names what is wrong with anything else', async () => {
  const { page, card } = await visit(`${(await serving()).url}/#/skills`);
  const upload = (buffer: Buffer) =>
    page.getByLabel('Open a file').setInputFiles({ name: 'plan.json', mimeType: 'application/json', buffer });
  const saved = `\uFEFF${JSON.stringify(PLAN, null, 2).replaceAll('\n', '\r\n')}\r\n\r\n`;
  for (const encoding of ['utf8', 'utf16le'] as const) {
    await upload(Buffer.from(saved, encoding));
    await card('Plan').getByText(DIGEST).first().waitFor();
    await page.getByRole('button', { name: 'Clear' }).click();
    await page.getByText('Nothing to review yet').waitFor();
  }
  const wrong = {
    'not JSON': '{"version":',
    'skills[0]': JSON.stringify({ ...MANIFEST, skills: ['../up'] }),
    'expected object': 'null',
    '"emacs" is not a target; choose from claude': JSON.stringify({ ...MANIFEST, targets: ['claude', 'emacs'] }),
    'plan.json is empty': '',
    'over 5 MB': ' '.repeat(5_000_001),
  };
  for (const [words, text] of Object.entries(wrong)) {
    await upload(Buffer.from(text));
    await page.getByRole('alert').getByText(words).waitFor();
  }
});

test('works when it is first opened offline, and checks the targets once the server is back', async () => {
  const { page, card } = await visit((await serving()).url);
  await page.getByText('No runs yet').waitFor();
  await page.context().setOffline(true);
  await page.getByRole('link', { name: 'Skill review' }).click();
  await page.getByRole('textbox').fill(JSON.stringify({ ...MANIFEST, targets: ['emacs'] }));
  await card('Manifest').waitFor();
  await page.getByText('Its targets are not checked').waitFor();
  await page.context().setOffline(false);
  await page.getByRole('alert').getByText('"emacs" is not a target').waitFor();
});
