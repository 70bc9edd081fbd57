import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { storedRun } from '../endpoints/dashboard/feeding.js';
import { serving } from '../endpoints/server/serving.js';
import { type Step, transcript } from '../history/import/transcript.js';
import { ndjson, sandbox } from '../support/aac.js';
import { decide, goal, hello, times, usage } from '../support/native.js';
import { FIX, project, WRONG } from '../tasks/project.js';
import { expectAccessible, rowsOf, shows, visit } from './visit.js';

const [SECOND, DAY] = [1000, 86_400_000];
const MIDNIGHT = new Date().setUTCHours(0, 0, 0, 0) - DAY;
const YESTERDAY = new Date(MIDNIGHT).toISOString().slice(0, 10);
const HAIKU = 'claude-haiku-4-5-20251001';

type Session = { goal: string; start: number; cwd: string; steps: Omit<Step, 'id'>[] };

/** A server, in UTC, whose store has imported these sessions of Claude Code. */
async function imported(...sessions: Session[]) {
  const box = sandbox();
  Object.assign(box.env, { TZ: 'UTC' });
  for (const [index, { goal, steps, ...place }] of sessions.entries()) {
    const log = transcript(`session-${index}`, place);
    const lines = [...log.prompt(goal), ...steps.flatMap((step, at) => log.step({ id: `m${index}-${at}`, ...step }))];
    box.write(`${box.root}/.claude/projects/p/session-${index}.jsonl`, ndjson(...lines));
  }
  await box.run(['import']);
  return serving(box);
}

/** Sonnet's output costs $15 a million tokens and Haiku's $5. A cache write of Sonnet's costs $3.75, and a read $0.30. */
const history = () =>
  imported(
    {
      goal: 'Overnight',
      start: MIDNIGHT - 4 * SECOND,
      cwd: '/work/shop',
      steps: [{ output: 600_000 }, { output: 200_000 }],
    },
    {
      goal: 'Mixed',
      start: MIDNIGHT + 60 * SECOND,
      cwd: '/work/blog',
      steps: [{ output: 100_000 }, { model: HAIKU, output: 800_000 }],
    },
    {
      goal: 'Forgetful',
      start: MIDNIGHT + 120 * SECOND,
      cwd: '/work/shop',
      steps: [{ cache_write: 100_000 }, { cache_write: 100_000 }],
    },
  );

/** Each run's title, and its last figure. */
const listed = async (page: Page) =>
  (await rowsOf(page, 'Runs')).map((cells) => `${cells[0].split('\n')[0]} ${cells.at(-1)}`);

test('a day, model, project or kind of waste leads to its runs, dearest first', async () => {
  const { page, card } = await visit(`${(await history()).url}/#/overview?days=7`);
  const follow = async (click: () => Promise<void>, expected: string[]) => {
    await click();
    await shows(() => listed(page)).toEqual(expected);
    await page.goBack();
  };
  const link = (name: string) => () => page.getByRole('link', { name, exact: true }).click();
  const ofYesterday = ['Mixed ~$5.50', 'Overnight ~$3.00', 'Forgetful ~$0.75'];

  await follow(async () => {
    const chart = card('Spend over time').getByRole('img');
    await chart.waitFor();
    const { width = 0, height = 0 } = (await chart.boundingBox()) ?? {};
    await chart.click({ position: { x: width * (5.6 / 7), y: height / 2 } });
  }, ofYesterday);
  await card('Spend over time').getByText('Show as a table').click();
  expect((await rowsOf(page, 'Spend by day')).map((cells) => cells.at(-1))).toEqual(['~$9.25', '~$9.00']);
  await follow(link(YESTERDAY), ofYesterday);
  await follow(link('claude-sonnet-4-5-20250929'), ['Overnight ~$12.00', 'Mixed ~$1.50', 'Forgetful ~$0.75']);
  await follow(link('shop'), ['Overnight ~$12.00', 'Forgetful ~$0.75']);
  await link('Lost prompt cache')();
  await shows(() => listed(page)).toEqual(['Forgetful ~$0.345']);
  await expectAccessible(page);

  await page.getByLabel('Waste').selectOption('');
  await page.getByLabel('Order').selectOption('Newest first');
  await shows(() => listed(page)).toEqual(['Forgetful ~$0.75', 'Mixed ~$5.50', 'Overnight ~$12.00']);
  await page.getByLabel('Model').selectOption(HAIKU);
  await shows(() => listed(page)).toEqual(['Mixed ~$4.00']);
  await card('Matching runs').getByText(HAIKU).waitFor();
});

test('the worst run of a kind of waste shows that waste, and the request that caused it', async () => {
  const { page, card } = await visit((await history()).url, { timezoneId: 'UTC' });
  await page.getByRole('link', { name: 'Lost prompt cache: the worst run' }).click();
  await page.getByRole('heading', { name: 'Forgetful' }).waitFor();
  expect(await card('Waste').innerText()).toMatch(/Lost prompt cache\s+~\$0\.345/);
  await expectAccessible(page);
  expect(await rowsOf(page, 'Lost prompt cache: the requests that lost most')).toEqual([
    [expect.stringMatching(/, 00:02$/), 'claude-sonnet-4-5-20250929', '~$0.345'],
  ]);
});

test('logs that are all older than the period are pointed to', async () => {
  const { url } = await imported({
    goal: 'Old',
    start: MIDNIGHT - 60 * DAY,
    cwd: '/old',
    steps: [{ output: 200_000 }],
  });
  const { page } = await visit(url);
  await page.getByText('1 run cost ~$3.00').waitFor();
  await expectAccessible(page);
  await page.getByRole('link', { name: 'Show all time' }).click();
  await shows(() => page.locator('.value').first().textContent()).toBe('~$3.00');
});

test('a search finds a status, limit, model, date or attempt, in any order of words and any case', async () => {
  const box = project({ small: [WRONG], large: [FIX] });
  const { summary } = await box.task(['--repairs', '0']);
  const steps = times(3, () => [decide(), usage({ model: 'homemade-7b', input: 5 })]);
  await box.run(['proxy', '--max-steps', '2'], { input: ndjson(hello(), goal('Die Übersicht neu bauen'), ...steps) });
  const { page } = await visit(`${(await serving(box)).url}/#/runs`);
  const found = async () => (await rowsOf(page, 'Runs')).map(([name, status]) => `${name.split('\n')[0]} | ${status}`);
  const stopped = expect.stringMatching(/^Die Übersicht neu bauen \| stopped\s+--max-steps 2$/);
  const verified = expect.stringMatching(/^Fix the failing test \| verified/);
  const today = (locale: string, options?: object) => new Date().toLocaleDateString(locale, options);
  const searches: [string, unknown[]][] = [
    ...['stopped', 'max_steps', '--max-steps', 'homemade', 'bauen  die', 'übersicht', 'UBERSICHT'].map(
      (search): [string, unknown[]] => [search, [stopped]],
    ),
    [today('sv'), [stopped, verified]],
    [today('en-US', { month: 'short', day: 'numeric' }), [stopped, verified]],
    [summary.attempts[0].run.slice(0, 8), [verified]],
    ['large failing', [verified]],
  ];
  for (const [search, expected] of searches) {
    await page.getByRole('searchbox').fill('stopped verified');
    await page.getByText('No runs.').waitFor();
    await page.getByRole('searchbox').fill(search);
    await shows(found, search).toEqual(expected);
  }
});

test('Back, a reload and a pasted address show the same search and page', async () => {
  const server = await serving();
  for (const title of [...times(52, (index) => `Chore ${index} & more?`), 'Other'])
    await storedRun(server, goal(title));
  const { page, card } = await visit(`${server.url}/#/runs`);
  await page.getByRole('searchbox').pressSequentially('chore & more?');
  await page.getByText('1 to 50 of 52').waitFor();
  await page.getByRole('button', { name: 'Next' }).click();
  const isSecondPage = async (tab: Page) => {
    await tab.getByText('51 to 52 of 52').waitFor();
    expect(await tab.getByRole('searchbox').inputValue()).toBe('chore & more?');
  };
  await isSecondPage(page);
  await card('Matching runs').getByRole('link', { name: 'Chore 0' }).click();
  await card('Timeline').waitFor();
  await page.goBack();
  await isSecondPage(page);
  await page.reload();
  await isSecondPage(page);
  await isSecondPage((await visit(page.url())).page);
});

test('a failed run shows its exit code', async () => {
  const box = sandbox();
  await box.run(['proxy', '--', 'sh', '-c', 'exit 3']);
  const { page, card } = await visit(`${(await serving(box)).url}/#/runs`);
  await card('All runs').getByText('exit code 3').waitFor();
  await card('All runs').getByRole('link').click();
  await page.getByText('failed: exit code 3').waitFor();
});
