import { expect, test } from 'vitest';
import { recordApply, recordUndo, TUNING_SCHEMA } from '../../../src/history/tuning/records.js';
import { achievedIn } from '../../../src/history/tuning/self-check.js';
import { tuningText } from '../../../src/history/tuning/terminal-text.js';
import { tune } from '../../../src/history/tuning/tune.js';
import { catalogPrice } from '../../../src/settings/pricing/prices.js';
import { migrate } from '../../../src/store/migrate.js';
import { storeBox } from '../import/store.js';
import { history, type Shape } from './sessions.js';

const prices = { configured: new Map(), catalog: catalogPrice };
const claude = { name: 'claude', defaults: {}, current: {}, compaction: {}, cappedTools: /^Bash$/ };
const SMALL = { result: 1000, steps: 25 };

function storeOf(shape: Shape, count?: number) {
  const box = storeBox();
  migrate(box.db, TUNING_SCHEMA);
  const add = (files: Record<string, string>) =>
    box.import(Object.entries(files).map(([name, text]) => box.write(name, text)));
  add(history(shape, 'past', count));
  const advice = (harness = {}) => tune(box.db, [{ ...claude, ...harness }], 0, prices)[0];
  return { ...box, add, advice };
}

test('long sessions get the lowest threshold within the bound on harm', () => {
  const { settings, projected, curve, recorded, replayed_usd } = storeOf({ steps: 55 }).advice();
  expect(settings).toEqual({ compact_at: 130_000 });
  // The prompt reaches 130k at request 23, and again every 17 after the 43k that a compaction leaves.
  expect(projected).toMatchObject({ compactions_added: 5 * 2, dearer_sessions: 0 });
  expect(projected.share).toBeCloseTo(projected.usd / recorded.usd, 3);
  expect(replayed_usd).toBeCloseTo(recorded.usd);
  expect(curve.filter(({ allowed }) => !allowed).map(({ compact_at }) => compact_at)).toEqual([
    60_000, 80_000, 100_000,
  ]);
});

test('a large fixed prefix keeps the threshold well above it', () => {
  const box = storeOf({ steps: 100 });
  box.db.exec('UPDATE usage SET cache_read = cache_read + 100000');
  expect(box.advice().settings.compact_at).toBeGreaterThanOrEqual(240_000);
});

test('pauses call for the longer cache, and large shell output for a cap, where the harness has them', () => {
  const box = storeOf({ steps: 20, tool: 'Bash', pauseEvery: 3 });
  expect(box.advice().settings).toEqual({ cache_ttl: '1h', tool_output_tokens: 2000 });
  expect(box.advice({ lacks: ['cache_ttl'] }).settings).toEqual({ tool_output_tokens: 2000 });
});

test('what is set already is not proposed, and a newer default gives a smaller figure too', () => {
  const box = storeOf({});
  expect(box.advice({ current: { compact_at: 100_000 } })).toMatchObject({ settings: {}, reason: 'small_gain' });
  const { projected, against_current } = box.advice({ defaults: { compact_at: 250_000 } });
  expect(against_current.usd).toBeGreaterThan(0);
  expect(against_current.usd).toBeLessThan(projected.usd * 0.8);
});

test.each([
  ['too_little_history', {}, 4, 'Too little history'],
  ['small_gain', SMALL, 5, 'under 5%'],
])('with %s it says so and proposes nothing', (reason, shape, count, words) => {
  const advice = storeOf(shape, count).advice();
  expect(advice).toMatchObject({ reason, settings: {}, projected: { usd: 0, share: 0 } });
  expect(tuningText({ since: 0, harnesses: [advice], achieved: [] })).toContain(words);
});

function checked(settings, before, later: Shape) {
  const box = storeOf({ ...SMALL, start: Date.now() - 3 * 86_400_000 });
  recordApply(box.db, { harness: 'claude', applied_at: Date.now() - 2 * 86_400_000, settings, before, compaction: {} });
  box.add(history(later, 'later', 2));
  const [achieved] = achievedIn(box.db, {}, prices);
  return { box, achieved, text: tuningText({ since: 0, harnesses: [], achieved: [achieved] }) };
}

test('sessions that compacted at the threshold show a saving, below what the same work costs without it', () => {
  const { achieved, text } = checked({ compact_at: 130_000 }, {}, { compactAt: 130_000 });
  const whole = storeOf({}, 2).total().cost.usd - achieved.recorded_usd;
  expect(achieved).toMatchObject({ sessions: 2, uncompacted_sessions: 0 });
  expect(achieved.saved_usd).toBeGreaterThan(whole / 2);
  expect(achieved.saved_usd).toBeLessThan(whole);
  expect(text).toMatch(/It has saved ~\$\d.*an estimate/);
});

test('sessions that pass the threshold saved nothing, and show that it is not taking effect', () => {
  const { achieved, text } = checked({ compact_at: 130_000 }, { compact_at: 200_000 }, {});
  expect(achieved).toMatchObject({ saved_usd: 0, uncompacted_sessions: 2 });
  expect(text).toContain('compact_at is not taking effect');
});

test('a loss is a loss, with the undo command until it is undone', () => {
  const { box, achieved, text } = checked({ compact_at: 130_000 }, {}, { compactAt: 130_000, steps: 24 });
  expect(achieved.saved_usd).toBeLessThan(0);
  expect(text).toMatch(/a loss of ~\$0.*aac tune --undo/);
  recordUndo(box.db, 'claude', Date.now());
  expect(achievedIn(box.db, {}, prices)).toEqual([{ ...achieved, active: false }]);
});
