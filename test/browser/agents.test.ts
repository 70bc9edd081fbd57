import { expect, test } from 'vitest';
import { serving } from '../endpoints/server/serving.js';
import { claude, codex, testWorkspace, totalUsage } from '../rig/index.js';
import { expectAccessible, rowsOf, shows, visit } from './visit.js';

const GOAL = 'Fix the failing test.';

test.for([
  { cli: claude, command: ['claude', '-p', GOAL] },
  { cli: codex, command: ['codex', 'exec', GOAL] },
])(
  'a run of the real $cli.name appears, with its calls and the tokens that the mock served',
  async ({ cli, command }) => {
    const [workspace, server] = await Promise.all([testWorkspace(cli), serving()]);
    const { page, card } = await visit(server.url);
    await page.getByText('No runs yet').waitFor();
    const env = { AAC_HOME: server.box.home };
    const { exitCode, stderr, requests, steps } = await workspace.run(['aac', 'proxy', '--', ...command], {
      scenario: 'fix',
      env,
    });
    expect(exitCode, stderr).toBe(0);

    await card('By model').getByRole('link', { name: steps[0].model }).click();
    await shows(() => rowsOf(page, 'Runs')).toEqual([expect.arrayContaining([expect.stringContaining('completed')])]);
    await card('Matching runs').getByRole('link', { name: GOAL }).click();
    await card('Timeline').getByText('Fixed: sum() now adds.').waitFor();
    const calls = ['cat sum.js', 'node test.js', 'a - b/a + b', 'node test.js'];
    expect(await card('Timeline').locator('.moment-tool code').allTextContents()).toEqual(
      calls.map((text) => expect.stringContaining(text)),
    );
    const { input, cache_read, cache_write, output } = totalUsage(requests);
    const [, tokens, stepCount] = await page.locator('.value').allTextContents();
    const served = input + cache_read + cache_write + output;
    expect([tokens, stepCount]).toEqual([`${Number((served / 1000).toPrecision(3))}k`, String(steps.length)]);
    await expectAccessible(page);
  },
);
