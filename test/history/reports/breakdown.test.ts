import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FORMATS } from '../../../src/history/reports/formats.js';
import { buildBreakdown } from '../../../src/history/reports/report.js';
import { catalogPrice } from '../../../src/settings/pricing/prices.js';
import { fixture } from '../../support/aac.js';
import { storeBox } from '../import/store.js';
import { dollarsOf, START, transcript } from '../import/transcript.js';

const prices = { configured: new Map(), catalog: catalogPrice };
const SECRET = 'sesame';
const tool = (name: string, tokens: number, command?: string) => ({
  name,
  input: { command },
  output: SECRET.padEnd(4 * tokens, '.'),
});
const dollars = (rows) => Object.fromEntries(rows.map(({ key, cost }) => [key, cost.usd]));
const near = (sums) => Object.fromEntries(Object.entries(sums).map(([key, usd]) => [key, expect.closeTo(usd, 8)]));
/** Tokens that are written once, and then read by so many requests. */
const carried = (tokens: number, reads: number) => dollarsOf({ cache_write: tokens, cache_read: tokens * reads });

function session() {
  const box = storeBox();
  const [log, later] = [transcript('s'), transcript('s', { start: START + 3_600_000 })];
  const path = box.log(
    's.jsonl',
    log.prompt('p'.repeat(400)),
    log.step({ id: 'a', cache_write: 10_100, output: 50, tool: tool('Read', 1000) }),
    log.step({ id: 'b', cache_read: 10_100, cache_write: 1050, output: 50, tool: tool('Bash', 2000, 'npm test') }),
    log.step({ id: 'c', cache_read: 11_150, cache_write: 2050, output: 50, tool: tool('mcp__docs__search', 500) }),
    later.step({ id: 'd', cache_write: 13_750, output: 50 }),
    transcript('s', { agentId: 'helper' }).step({ id: 'e', input: 3000, output: 10 }),
  );
  box.import(path);
  return { ...box, path, by: (by, period = {}) => buildBreakdown(box.db, by, period, prices) };
}

const MISS_RATE = dollarsOf({ cache_write: 1 }) - dollarsOf({ cache_read: 1 });
const PARTS = near({
  fixed_prefix: carried(10_000, 3),
  file_reads: carried(1000, 2),
  logs: carried(2000, 1),
  other_results: carried(500, 0),
  own_earlier_output: carried(50, 2) + carried(50, 1) + carried(50, 0),
  new_output: dollarsOf({ output: 200 }),
  misses_after_idle: 13_200 * MISS_RATE,
  other_misses: 0,
  prompts: carried(100, 3),
  sub_agents: dollarsOf({ input: 3000, output: 10 }),
  unattributed: 0,
});

test('each part is charged for every request that carried it, and no text is kept', () => {
  const box = session();
  expect(dollars(box.by('part').rows)).toEqual(PARTS);
  expect(JSON.stringify(box.db.prepare('SELECT * FROM request_sizes').all())).not.toContain(SECRET);
});

test("a tool's cost includes the misses that sent its results again, and a server's is that of its tools", () => {
  const report = session().by('tool');
  const tools = { Read: carried(1000, 2) + 1000 * MISS_RATE, Bash: carried(2000, 1) + 2000 * MISS_RATE };
  expect(dollars(report.rows)).toMatchObject(near({ ...tools, mcp__docs__search: carried(500, 0) }));
  expect(dollars(report.servers)).toEqual(near({ docs: carried(500, 0) }));
  expect(report.rows.reduce((sum, { cost }) => sum + cost.usd, 0)).toBeCloseTo(report.total.cost.usd, 8);
  expect(FORMATS.csv(report).split('\n')[0]).toBe('tool,usd,basis,share');
  expect(FORMATS.table(report)).toMatch(/SERVER.*\ndocs/);
});

test('a period that starts midway still knows what its prompts held', () => {
  const rows = dollars(session().by('part', { since: START + 3_600_000 }).rows);
  expect(rows).toMatchObject(near({ file_reads: dollarsOf({ cache_read: 1000 }), sub_agents: 0, unattributed: 0 }));
});

test('a log that was imported without sizes gains them while it exists, and is unattributed once it is gone', () => {
  const box = session();
  const forgetSizes = () =>
    box.db.exec("DELETE FROM request_sizes; UPDATE bookmarks SET data = json_remove(data, '$.hasSizes')");
  const { cost } = box.total();
  forgetSizes();
  expect(box.import([]).requests.added).toBe(0);
  expect(dollars(box.by('part').rows)).toEqual(PARTS);
  forgetSizes();
  rmSync(box.path);
  box.import([]);
  expect(dollars(box.by('part').rows).unattributed).toBe(cost.usd);
});

test("a result that is logged before its request's usage belongs to the next prompt", () => {
  const box = storeBox();
  box.import(fixture('codex/exec-resume.rollout.jsonl'));
  const [first, second] = box.db
    .prepare('SELECT texts FROM request_sizes JOIN usage USING (request) ORDER BY id')
    .pluck()
    .all();
  expect(first).not.toContain('shell');
  expect(second).toContain('shell');
});
