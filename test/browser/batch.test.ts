import { expect, test } from 'vitest';
import { serving } from '../endpoints/server/serving.js';
import { graphProject, writes } from '../tasks/batches/stages.js';
import { sidewaysOverflow, violations, visit } from './visit.js';

test('a batch opens by the ID that it printed, and its graph shows what each stage waits for', async () => {
  const p = graphProject();
  const stages = [writes('a'), writes('b', ['a'], { approve: true }), writes('c', [], { verify: 'false' })];
  const { stderr } = await p.graph([...stages, writes('d', ['a', 'b']), writes('<e>', ['c'])], ['--max-cost', '2']);
  const [, id] = /batch (\w+):/.exec(stderr) ?? [];
  const server = await serving(p);
  expect(JSON.parse((await server.call('GET', `/api/runs?search=${id}`)).text).total).toBe(3);
  for (const options of [{ colorScheme: 'dark', viewport: { width: 375, height: 700 } }, {}] as const) {
    const { page, card } = await visit(`${server.url}/#/runs/${id}`, options);
    await page.getByText(`aac approve ${id}`).waitFor();
    expect(await card('Graph').getByRole('listitem').allTextContents()).toEqual([
      expect.stringMatching(/^a~\$0\.0015verified$/),
      expect.stringMatching(/^b~\$0\.0015needs approvalafter a$/),
      expect.stringMatching(/^c~\$0\.003\d*exhausted$/),
      'dnot startedwaits for b',
      '<e>held backby c',
    ]);
    expect(await card('Graph').locator('path').count()).toBe(4);
    expect([await violations(page), await sidewaysOverflow(page)]).toEqual([[], 0]);
    await card('Graph').getByRole('link', { name: 'c' }).click();
    await page.getByRole('link', { name: 'The whole batch' }).click();
    await page.getByText('of a cap of $2.00').waitFor();
  }
});
