import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openDatabase } from '../../src/store/database.js';
import { TASKS_SCHEMA } from '../../src/store/task-records/schema.js';
import { writeTask } from '../../src/store/task-records/write.js';
import { liveRun, storedRun } from '../endpoints/dashboard/feeding.js';
import { serving } from '../endpoints/server/serving.js';
import { ndjson, sandbox } from '../support/aac.js';
import { call, decide, event, goal, hello, times, usage } from '../support/native.js';
import { attemptRecords, taskRecord } from '../tasks/records.js';
import { expectAccessible, sidewaysOverflow, violations, visit } from './visit.js';

test('a live run appears on an empty page, grows, and ends', async () => {
  const server = await serving();
  const { page, card } = await visit(server.url);
  await page.getByText('No runs yet').waitFor();
  expect(await page.locator('.value').allTextContents()).toEqual(['$0.00', '$0.00', '$0.00', '–']);
  expect(await violations(page)).toEqual([]);

  const live = await liveRun(server);
  await live.say(hello(), goal('Mend the fence'), decide(), usage({ model: 's', input: 10, cost_usd: 1.25 }));
  await card('Running now').getByText('$1.25').waitFor();
  await card('Allocation').getByRole('row', { name: 'Small model 1 100%' }).waitFor();
  await card('Running now').getByRole('link', { name: 'Mend the fence' }).click();
  await live.say(...call('make fence'));
  await card('Timeline').getByText('make fence').waitFor();
  await live.close();
  await page.getByText('completed').waitFor();
});

test('a long timeline opens at its end, and pages from its start', async () => {
  const server = await serving();
  const run = await storedRun(server, ...times(600, (index) => event('message', { text: `remark ${index + 1}.` })));
  const { page, card } = await visit(`${server.url}/#/runs/${run}`);
  await card('Timeline').getByText('351 to 600 of 600').waitFor();
  await page.getByRole('button', { name: 'First' }).click();
  await card('Timeline').getByText('remark 1.').waitFor();
  await page.getByRole('button', { name: 'Next' }).click();
  await card('Timeline').getByText('251 to 500 of 600').waitFor();
  await page.reload();
  await card('Timeline').getByText('251 to 500 of 600').waitFor();
});

test('a dropped connection loses nothing and repeats nothing', async () => {
  const server = await serving();
  const tools = times(40, (index) => ({ id: `tool-${index}` }));
  const asks = (from: number, to: number) => [
    hello({ tools }),
    ...tools.slice(from, to).map(({ id }) => decide({ needs: id })),
  ];
  const { page, card } = await visit(server.url);
  await storedRun(server, ...asks(0, 3));
  await card('Latest decisions').getByText('tool-2').waitFor();

  server.child.kill('SIGKILL');
  await page.getByText('Reconnecting').waitFor();
  await server.box.run(['proxy'], { input: ndjson(goal('While away'), ...asks(3, 40)) });
  server.box.start(['serve', '--port', new URL(server.url).port]);
  await card('Latest decisions').getByText('tool-39').waitFor();
  const shown = await card('Latest decisions')
    .getByText(/^tool-/)
    .allTextContents();
  expect(shown.reverse()).toEqual(tools.map(({ id }) => id));
  await card('Latest runs').getByText('While away').waitFor();
});

test('a suspended server is noticed, and no figures stand under another period', async () => {
  const server = await serving();
  await storedRun(server, usage({ model: 's', input: 10, cost_usd: 1.25 }));
  const { page, card } = await visit(server.url);
  await card('By model').getByText('$1.25').waitFor();
  server.child.kill('SIGSTOP');
  await page.getByRole('link', { name: '7 days' }).click();
  await page.getByRole('alert').getByText('The server does not answer').waitFor();
  expect([await page.getByRole('status').textContent(), await page.locator('.value').count()]).toEqual([
    'No answer',
    0,
  ]);
  await expectAccessible(page);
  server.child.kill('SIGCONT');
  await card('By model').getByText('$1.25').waitFor();
  await page.getByRole('status').getByText('Live').waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);
});

test('markup stays text, an unknown cost is not zero, and a loss shows as a loss', async () => {
  const markup = `<img src=x><b>bold</b>${'w'.repeat(90)}`;
  const server = await serving();
  const said = [goal(markup), usage({ model: markup, input: 5 }), event('message', { text: markup })];
  const run = await storedRun(server, ...said, ...call(markup, { ok: false, output: markup }, markup));
  const db = openDatabase(server.box.home, TASKS_SCHEMA);
  const evidence = [{ verifier: 'command', verdict: 'FAIL', detail: markup, command: markup, output: markup } as const];
  const task = taskRecord({ id: run, goal: markup, started_at: Date.now(), saved_usd: -2.5, overhead_usd: 0.5 });
  writeTask(db, task, attemptRecords(run, { run: null, evidence, diff: `+${markup}` }));
  db.close();

  const { page, card } = await visit(server.url, { viewport: { width: 340, height: 700 } });
  await card('Latest runs').getByText(markup).waitFor();
  expect(await page.locator('.value').allTextContents()).toEqual(['unknown', '~$2.50 lost', 'unknown', '–']);
  expect([await page.locator('main :is(img, b)').count(), await sidewaysOverflow(page)]).toEqual([0, 0]);
  await card('Latest runs').getByText(markup).click();
  await card('Timeline').locator('.output').getByText(markup).waitFor();
  expect(await card('Attempts').locator('.diff').textContent()).toBe(`+${markup}\n`);
  expect([await page.locator('main :is(img, b)').count(), await sidewaysOverflow(page)]).toEqual([0, 0]);
});

test('an unreadable store says so, until it is moved away', async () => {
  const box = sandbox();
  const store = box.write(`${box.home}/aac.db`, 'not a database'.repeat(100));
  const { page } = await visit((await serving(box)).url);
  await page.getByRole('alert').getByText('The store cannot be read').waitFor();
  expect(await violations(page)).toEqual([]);
  rmSync(store);
  await page.getByText('No runs yet').waitFor();
});
