import { expect, test } from 'vitest';
import { serving } from '../endpoints/server/serving.js';
import { CHECK, FIX, NOTHING, pause, project, WRONG } from '../tasks/project.js';
import { expectAccessible, visit } from './visit.js';

/** Such a step of the small model costs $0.15. */
const DEAR = { input: 149_500 };

test('a task that a limit stopped shows the limit as it was set, its step and its spend, once', async () => {
  const box = project({
    small: [
      { ...WRONG, ...DEAR },
      { ...NOTHING, ...DEAR, steps: 3 },
    ],
    large: [FIX],
  });
  const { summary } = await box.task(['--max-cost', '0.2']);
  expect(summary).toMatchObject({ stop_reason: 'max_cost', steps: 2 });
  const { url } = await serving(box);
  const { page, card } = await visit(`${url}/#/runs/${summary.task}`);
  await page.getByText('stopped: --max-cost $0.20').waitFor();
  await page.getByText('--max-cost $0.20 stopped it with no result to compare').waitFor();
  await expectAccessible(page);
  const stops = card('Timeline').getByRole('listitem').filter({ hasText: /stop/i });
  expect(await stops.allInnerTexts()).toEqual([
    expect.stringMatching(/--max-cost \$0\.20.*\sStep\s+2\s+Priced so far\s+~\$0\.30\s/s),
  ]);
  expect((await card('Attempts').innerText()).split(CHECK)).toHaveLength(2);
  expect(await page.locator('main').innerText()).not.toContain('--max-cost $0.05');

  await page.getByRole('link', { name: 'Timeline of attempt 2' }).click();
  await card('Verdict').waitFor();
  await page.getByText('stopped: --max-cost $0.20').waitFor();
  expect(await page.locator('main').innerText()).not.toContain('--max-cost $0.05');
  expect(await card('Timeline').getByText('Stop', { exact: true }).count()).toBe(1);

  await page.goto(url);
  await card('Savings').getByText('No saving is claimed for 1 task that a limit stopped').waitFor();
  expect(await page.locator('main').innerText()).not.toMatch(/no known price|unknown/);
});

test('--max-attempts is named, and an attempt that failed its check is not headed "completed"', async () => {
  const box = project({ small: [WRONG], large: [FIX] });
  const { summary } = await box.task(['--max-attempts', '1']);
  const { page } = await visit(`${(await serving(box)).url}/#/runs/${summary.task}`);
  await page.getByText('stopped: --max-attempts 1').waitFor();
  expect(await page.locator('main').innerText()).not.toContain('policy');
  await page.getByRole('link', { name: 'The attempt' }).click();
  await page.getByText('failed: its check').waitFor();
});

test.for(['a limit', 'a kill'])('a task that %s cut off and that was resumed has its whole timeline', async (cut) => {
  const first = cut === 'a kill' ? { shell: pause('working') } : { steps: 3 };
  const box = project({ small: [first, FIX] });
  const started = box.startTask(['--max-steps', '2']);
  if (cut === 'a kill') {
    await box.reached('working');
    started.child.kill('SIGKILL');
    box.letGo('working');
  }
  await started.result;
  const pausedAt = Date.now();
  const { summary } = await box.raw(['--resume', 'last', '--max-steps', '9']);
  expect(summary.result).toBe('verified');
  expect(summary.attempts[0].ended_at).toBeLessThanOrEqual(pausedAt);

  const { page, card } = await visit(`${(await serving(box)).url}/#/runs/${summary.task}`);
  await card('Timeline').getByText('Resumed').waitFor();
  const stop = cut === 'a limit' ? ['Stop'] : [];
  expect(await card('Timeline').locator('li :is(p, summary) > strong').allTextContents()).toEqual([
    ...['Goal', 'Small model', ...stop],
    ...['Resumed', 'Small model', 'Passed', 'Done'],
  ]);
  await expectAccessible(page);
  const { decisions } = await box.json(['explain', summary.task]);
  expect(decisions.at(-1)).toMatchObject({ action: 'DONE', step: summary.steps });
  expect((await box.run(['explain', summary.task])).stdout).toMatch(/\nResumed .*DONE/s);
});
