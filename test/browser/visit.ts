import axe from 'axe-core';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from './chromium.js';

let browser: Browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

/** A tab at this address. The test fails if the page throws, breaks its own policy, or asks anything of another origin. */
export async function visit(url: string, options: BrowserContextOptions = {}) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(60_000);
  const [faults, requests]: [string[], string[]] = [[], []];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('request', (request) => requests.push(request.url()));
  await page.exposeFunction('violated', (directive: string) => faults.push(`violated ${directive}`));
  await page.addInitScript("addEventListener('securitypolicyviolation', (event) => violated(event.violatedDirective))");
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
    expect(requests.filter((asked) => new URL(asked).origin !== new URL(url).origin)).toEqual([]);
  });
  await page.goto(url);
  return { page, requests, card: (name: string) => page.getByRole('region', { name }) };
}

/** What axe-core objects to, with everything that folds away opened. */
export async function violations(page: Page) {
  await page.evaluate("for (const details of document.querySelectorAll('details')) details.open = true");
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source);
  const results = await page.evaluate<axe.AxeResults>('axe.run({ preload: false, resultTypes: ["violations"] })');
  return results.violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}

export const sidewaysOverflow = (page: Page) =>
  page.evaluate('document.documentElement.scrollWidth - document.documentElement.clientWidth');

/** The page as it stands passes axe-core and fits, light at a desk and dark on a phone. */
export async function expectAccessible(page: Page) {
  for (const [colorScheme, width] of [
    ['dark', 340],
    ['light', 1280],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    expect(await violations(page), colorScheme).toEqual([]);
    await shows(() => sidewaysOverflow(page)).toBe(0);
  }
}

/** Expects something of the page, once it has caught up. */
export const shows = <T>(read: () => Promise<T>, message?: string) => expect.poll(read, { timeout: 30_000, message });

/** The text of each cell of a table's body. */
export async function rowsOf(page: Page, table: string) {
  const rows = await page.getByRole('table', { name: table, exact: true }).locator('tbody tr').allInnerTexts();
  return rows.map((row) => row.split('\t').map((cell) => cell.trim()));
}

export const DIGEST = 'ab'.repeat(32);
export const MANIFEST = {
  version: 1,
  catalog: { digest: DIGEST },
  targets: ['claude'],
  goals: ['unit testing'],
  policy: {},
  skills: ['testing'],
};
export const PLAN = {
  version: 1,
  digest: DIGEST,
  manifest: MANIFEST,
  tokens_per_request: 120,
  operations: [
    {
      action: 'install',
      target: 'claude',
      skill: 'testing',
      folder: '/project/.claude/skills/testing',
      files: [{ path: 'SKILL.md', sha256: DIGEST, bytes: 1200 }],
    },
  ],
};
