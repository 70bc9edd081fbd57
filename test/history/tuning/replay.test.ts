import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toTokens } from '../../../protocol/tokens.js';
import { requestCost } from '../../../src/controller/cost.js';
import { attribute } from '../../../src/history/context/attribute.js';
import { traceThread } from '../../../src/history/context/growth.js';
import { replay } from '../../../src/history/tuning/replay.js';

/** Dollars for a million tokens, so the figures below are millionths of a dollar. */
const price = { input: 10, cache_read: 1, cache_write: 12, cache_write_1h: 20, output: 50 };
const harness = { cappedTools: /^Bash$/ };

function threadOf(...requests) {
  const stored = requests.map(({ minute = 0, texts = [], isInPeriod = true, billed = 1, ...counts }, index) => {
    const tokens = toTokens(counts);
    const usd = billed * requestCost(tokens, price);
    return { ts: minute * 60_000, model: 'm', tokens, usd, price, isInPeriod, isFirst: index === 0, texts };
  });
  return { harness: 'h', conversation: 'c', isSubagent: false, ...traceThread(stored) };
}

const millionths = (thread, settings, more = {}) => replay(thread, { settings, harness, ...more }).usd * 1e6;
const first = { cache_write: 20_000 };

test('with no setting changed it costs what was recorded, and the parts add up to that', () => {
  const count = (max: number) => fc.oneof(fc.constant(0), fc.nat(max));
  const request = fc.record({
    input: fc.integer({ min: 1, max: 50_000 }),
    cache_read: count(300_000),
    cache_write: count(50_000),
    cache_write_1h: fc.constantFrom(0, 1e6),
    output: count(9000),
    minute: fc.nat(200),
    billed: fc.constantFrom(1, 2),
    texts: fc.array(fc.oneof(fc.tuple(count(9000)), fc.tuple(count(90_000), fc.constant('log'), fc.constant('Bash')))),
  });
  const holds = (requests) => {
    const thread = threadOf(
      ...requests.map((each) => ({ ...each, cache_write_1h: Math.min(each.cache_write_1h, each.cache_write) })),
    );
    const recorded = thread.steps.reduce((sum, { request }) => sum + request.usd, 0);
    expect(replay(thread, { settings: {}, harness }).usd).toBeCloseTo(recorded, 9);
    const parts = [...attribute([thread]).parts.values()];
    expect(parts.reduce((sum, usd) => sum + usd)).toBeCloseTo(recorded, 9);
    expect(Math.min(...parts)).toBeGreaterThan(-1e-9);
  };
  fc.assert(fc.property(fc.array(request, { minLength: 1 }), holds), { seed: 16, numRuns: 300 });
});

test('a compaction is charged its summary, the new cache, the reading after it and a tenth of a request', () => {
  const thread = threadOf(
    first,
    { cache_read: 20_000, cache_write: 120_000 },
    { cache_read: 140_000, cache_write: 1000 },
  );
  const summary = 20_000 + 120_000 * 12 + 5000 * 50;
  const second = 20_000 + 23_000 * 12 + (43_000 + 200 * 50) / 10;
  const third = 43_000 + 1000 * 12 + (44_000 + 200 * 50) / 10;
  expect(millionths(thread, { compact_at: 130_000 })).toBeCloseTo(20_000 * 12 + summary + second + third);
  expect(replay(thread, { settings: { compact_at: 130_000 }, harness }).compactions).toBe(1);

  const uncached = { harness: { ...harness, uncachedSummaries: 2 } };
  const summaries = 2 * (140_000 * 12 + 5000 * 50);
  expect(millionths(thread, { compact_at: 130_000 }, uncached)).toBeCloseTo(20_000 * 12 + summaries + second + third);
});

test('a harness that compacts only between turns waits for a prompt', () => {
  const long = [first, { cache_read: 20_000, cache_write: 120_000 }];
  const scenario = { settings: { compact_at: 130_000 }, harness: { ...harness, compactsBetweenTurns: true } };
  expect(replay(threadOf(...long), scenario).compactions).toBe(0);
  expect(replay(threadOf(...long, { cache_read: 140_000, cache_write: 9, texts: [[30]] }), scenario).compactions).toBe(
    1,
  );
});

test('an hour of cache ends the miss after ten minutes but not after two hours, and every write is dearer', () => {
  const thread = threadOf(first, { minute: 10, cache_write: 21_000 }, { minute: 130, cache_write: 22_000 });
  expect(millionths(thread, { cache_ttl: '1h' })).toBeCloseTo(20_000 * 20 + (20_000 + 1000 * 20) + 22_000 * 20);
});

test('five minutes of cache make a miss of what an hour kept', () => {
  const kept = { minute: 10, cache_read: 20_000, cache_write: 1000, cache_write_1h: 1000 };
  const thread = threadOf({ ...first, cache_write_1h: 20_000 }, kept);
  expect(millionths(thread, { cache_ttl: '5m' })).toBeCloseTo((20_000 + 21_000) * 12);
});

test('a cap shortens only the results that the harness cuts, in every later prompt', () => {
  const texts = [
    [24_000, 'log', 'Bash'],
    [24_000, 'read', 'Read'],
  ];
  const thread = threadOf(first, { cache_read: 20_000, cache_write: 12_000, texts }, { cache_read: 32_000 });
  const second = 20_000 + 8000 * 12 + (28_000 + 200 * 50) / 10;
  expect(millionths(thread, { tool_output_tokens: 2000 })).toBeCloseTo(20_000 * 12 + second + 28_000);
});

test('only the period is charged, and a dearer tier stays dearer', () => {
  const thread = threadOf({ ...first, isInPeriod: false }, { minute: 10, cache_write: 21_000, billed: 2 });
  expect(millionths(thread, { cache_ttl: '1h' })).toBeCloseTo(2 * (20_000 + 1000 * 20));
});

test('taking a compaction back carries the whole context on, less what was read again', () => {
  const compacted = { cache_read: 20_000, cache_write: 15_000 };
  const thread = threadOf(first, { cache_read: 20_000, cache_write: 109_000 }, compacted, { cache_read: 35_000 });
  const { usd, summariesUsd } = replay(thread, { settings: {}, harness, withoutCompactionAt: 130_000 });
  expect(usd * 1e6).toBeCloseTo(20_000 * 12 + (20_000 + 109_000 * 12) + 2 * 121_000);
  expect(summariesUsd * 1e6).toBeCloseTo(129_000 + 5000 * 50);
});
