import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { prune } from '../../../src/store/retention/prune.js';
import { findRun, listRuns } from '../../../src/store/run-queries.js';
import { storeBox } from '../../history/import/store.js';
import { fixture, ndjson, until } from '../../support/aac.js';
import { call, end, times, usage } from '../../support/native.js';

const DAY = 86_400_000;
const total = (input: number) => usage({ conversation: 'c', scope: 'conversation', input, cost_usd: input / 1000 });
const LONG = ndjson(...times(1500, () => call('npm test', { ok: false, output: 'x'.repeat(200) })), total(1000), end());

test('shrinks the file, and keeps totals, waste, baselines and what was imported', async () => {
  const box = storeBox();
  const { summary } = await box.proxy([], { input: LONG });
  box.import(fixture('codex/exec-resume.rollout.jsonl'));
  box.db.pragma('wal_checkpoint(TRUNCATE)');
  const [report, size] = [box.report(), statSync(join(box.home, 'aac.db')).size];
  expect(report.waste).toMatchObject([{ kind: 'loop' }]);

  expect(await box.json(['prune'])).toMatchObject({ runs: 0 });
  expect(await box.json(['prune', '--max-age', '1ms'])).toMatchObject({ runs: 1 });
  expect(statSync(join(box.home, 'aac.db')).size).toBeLessThan(size / 4);
  expect(box.import(fixture('codex/exec-resume.rollout.jsonl'), { reread: true }).requests.added).toBe(0);
  expect(box.report()).toEqual(report);
  expect((await box.run(['explain', summary.run])).stderr).toContain('was pruned');
  expect((await box.proxy([], { input: ndjson(total(1500)) })).summary.cost.usd).toBe(0.5);
});

test('for a size, prunes the oldest runs and no more, and never one under way', async () => {
  const box = storeBox();
  const live = box.startProxy([], { input: null });
  await until(() => listRuns(box.db, 1).length === 1);
  await box.proxy([], { input: LONG });
  await box.proxy([], { input: LONG });
  const pruned = () => listRuns(box.db, 3).map((run) => run.pruned);
  const { bytes_after } = prune(box.db, { max_age: DAY }, Date.now());
  expect(prune(box.db, { max_size: bytes_after * 0.8 }, Date.now()).bytes_after).toBeLessThan(bytes_after * 0.8);
  expect(pruned()).toEqual([false, true, false]);
  expect(prune(box.db, { max_size: 1 }, Date.now()).over_size).toBe(true);
  expect(pruned()).toEqual([true, true, false]);
  live.child.stdin.end(ndjson(usage({ cost_usd: 1 })));
  expect((await live.result).summary.warnings).toBeUndefined();
});

test("the setting prunes by itself when a run starts, but not from a project's untrusted file", async () => {
  const box = storeBox();
  const { summary } = await box.proxy([], { input: ndjson(total(1)) });
  box.write('aac.yaml', 'retention: {max_age: 1ms}');
  expect(await box.json(['prune'])).toMatchObject({ runs: 0 });
  box.write(join(box.home, 'aac.yaml'), 'retention: {max_age: 1ms}');
  await box.proxy([], { input: ndjson(total(2)) });
  expect(await until(() => findRun(box.db, summary.run).pruned)).toBe(true);
});
