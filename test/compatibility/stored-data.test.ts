import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fixture, sandbox } from '../support/aac.js';

const RELEASES = readdirSync(fixture('compatibility')).filter((name) => /^\d/.test(name));
/** What the mocks served for the transcript and the stream that `scripts/keep-release-data.sh` stores. */
const IMPORTED = { input: 65, output: 355 };
const PROXIED = { input: 10_000, cache_read: 18_000, output: 360 };
/** Its task has two attempts of 1,000 tokens in and 100 out. */
const TASK = { input: 2000, output: 200, usd: 0.0015 + 0.015 };

describe.each(RELEASES)('what version %s stored', (release) => {
  function restored() {
    const box = sandbox();
    cpSync(fixture(`compatibility/${release}`), box.home, { recursive: true });
    return box;
  }

  test('its runs, spend and experience are whole', async () => {
    const box = restored();
    const { runs } = await box.json(['status']);
    expect(runs.map(({ source }) => source).sort()).toEqual(['import', 'proxy', 'task', 'task', 'task']);
    expect(runs.find(({ bridge }) => bridge === 'task').total.cost.usd).toBeCloseTo(TASK.usd, 9);
    expect((await box.json(['report'])).total.tokens).toMatchObject({
      input: IMPORTED.input + PROXIED.input + TASK.input,
      output: IMPORTED.output + PROXIED.output + TASK.output,
    });
    const { experiences } = await box.json(['experience', 'list', '--all-projects']);
    const { id } = experiences.find(({ kind }) => kind === 'result');
    expect((await box.run(['experience', 'show', id, '--patch'])).stdout).toContain('diff --git a/fixed b/fixed');
    expect(await box.json(['ladder', '--all-projects'])).toMatchObject({ tasks: 1 });
  });

  test('its runs, recording and export replay', async () => {
    const box = restored();
    for (const { run, source, decisions } of (await box.json(['status'])).runs) {
      if (source === 'import') continue;
      expect(await box.json(['replay', run])).toMatchObject({ compared: decisions.total, differences: [] });
    }
    for (const file of ['recording.ndjson', 'export.ndjson']) {
      expect(await box.json(['replay', join(box.home, file)])).toMatchObject({ steps: 5, tokens: PROXIED });
    }
  });

  test('its settings hold, and its store takes a new run', async () => {
    const box = restored();
    const usage = '{"type":"reply","model":"small","usage":{"prompt":1000,"completion":100}}';
    const { summary } = await box.proxy(['--', 'echo', usage]);
    expect(summary).toMatchObject({ bridge: 'other', cost: { usd: 0.0015 } });
    expect(summary.warnings).toBeUndefined();
    const { runs, today } = await box.json(['status']);
    expect([runs.length, today.cap_usd]).toEqual([6, 40]);
  });
});
