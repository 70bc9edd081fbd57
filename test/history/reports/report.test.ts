import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { FORMATS } from '../../../src/history/reports/formats.js';
import { readTime } from '../../../src/history/reports/read-time.js';
import { writeTask } from '../../../src/store/task-records/write.js';
import { ndjson, sandbox } from '../../support/aac.js';
import { call, end, hello, times, usage } from '../../support/native.js';
import { attemptRecords, taskRecord } from '../../tasks/records.js';
import { storeBox } from '../import/store.js';
import { dollarsOf, START, type Step, transcript } from '../import/transcript.js';

const read = (file_path: string, output = 'text') => ({ name: 'Read', input: { file_path }, output });
const FAILING = { name: 'Bash', input: { command: 'npm test' }, output: '1 failed', fails: true };

function wasteIn(...steps: Omit<Step, 'id'>[]) {
  const [box, log] = [storeBox(), transcript('s')];
  box.import(box.log('s.jsonl', ...steps.map((step, index) => log.step({ id: `m${index}`, ...step }))));
  return box.report();
}

test('days, --since and --until are local', async () => {
  const box = storeBox();
  // Kathmandu is 5:45 ahead, so its midnight falls between these.
  for (const [name, time, input] of [
    ['a', '18:14', 1],
    ['b', '18:16', 20],
  ] as const) {
    box.log(`${name}.jsonl`, transcript(name, { start: Date.parse(`2026-03-10T${time}Z`) }).step({ id: name, input }));
  }
  box.import(box.cwd);
  const days = async (TZ: string, ...flags: string[]) =>
    JSON.parse((await box.run(['report', '--json', ...flags], { env: { TZ } })).stdout).rows.map(
      ({ key, tokens }) => `${key} ${tokens.input}`,
    );
  expect(await days('UTC')).toEqual(['2026-03-10 21']);
  expect(await days('Asia/Kathmandu', '--since', '2026-03-11')).toEqual(['2026-03-11 20']);
  expect(await days('Asia/Kathmandu', '--until', '2026-03-10')).toEqual(['2026-03-10 1']);
});

test('a period is exact to the millisecond', () => {
  const [box, log] = [storeBox(), transcript('s')];
  box.import(box.log('s.jsonl', ...[1, 20, 300].map((input) => log.step({ id: `m${input}`, input }))));
  const inputOf = (since?: number, until?: number) => box.report('day', { since, until }).total.tokens.input;
  expect([inputOf(START + 3000), inputOf(START + 3001), inputOf(undefined, START + 3000)]).toEqual([320, 300, 1]);
  expect(inputOf(START + 1001, START + 5000)).toBe(20);
});

test('reads days, times and ages, and refuses what is none', () => {
  const now = new Date(2026, 2, 10, 15).getTime();
  expect(readTime('--since', 'yesterday', now)).toBe(new Date(2026, 2, 9).getTime());
  expect(readTime('--until', '20260228', now)).toBe(new Date(2026, 2, 1).getTime());
  expect(readTime('--until', '2026-03-10T09:30Z', now)).toBe(Date.UTC(2026, 2, 10, 9, 30));
  expect(readTime('--since', '7d', now)).toBe(now - 7 * 86_400_000);
  for (const text of ['2026-02-30', '2026-02-30T10:00', '7', 'soon', ''])
    expect(() => readTime('--since', text, now)).toThrow(/--since: expected/);
});

test('a loop is the requests after its third round, and would have been saved by advice that nobody took', () => {
  const report = wasteIn(...times(5, () => ({ input: 1000, tool: FAILING })), { input: 1000 });
  expect(report.waste).toMatchObject([{ kind: 'loop', requests: 3, usd: 0.009, setting: '--steer' }]);
  expect(report.savings).toMatchObject({ achieved: { net_usd: 0 }, projected: [{ usd: 0.009 }] });
});

test('a read is repeated only when it brings the same text again', () => {
  const tools = [read('a'), read('b'), read('a', 'edited'), read('b'), undefined];
  const { waste } = wasteIn(...tools.map((tool, index) => ({ input: 1000 * (index + 1), tool })));
  expect(waste).toMatchObject([{ kind: 'repeated_read', requests: 1, usd: 0.015 }]);
});

test('a lost cache costs what writing it again cost above reading it, and a compaction is none', () => {
  const { waste } = wasteIn(
    { cache_write: 10_000, output: 100 },
    { cache_read: 10_000, cache_write: 2000, output: 100 },
    { cache_write: 13_000, output: 100 },
    { cache_write: 3000, output: 100 },
  );
  const lost = dollarsOf({ cache_write: 12_000 }) - dollarsOf({ cache_read: 12_000 });
  expect(waste).toMatchObject([{ kind: 'lost_cache', requests: 1, usd: expect.closeTo(lost, 9) }]);
});

test('a failed attempt is waste once, and a loss is a loss', async () => {
  const box = storeBox();
  const steps = times(5, () => [usage({ input: 1, cost_usd: 1 }), ...call('npm test', { ok: false })]);
  const { summary } = await box.proxy([], { input: ndjson(hello({ billing: 'plan' }), ...steps, end()) });
  expect(box.report().waste).toMatchObject([{ kind: 'loop', usd: 2 }]);

  const task = taskRecord({ id: 't', usd: 5, top_rung_usd: 4, overhead_usd: 0.5, saved_usd: -1.5, experience: 'miss' });
  writeTask(box.db, task, attemptRecords('t', { run: summary.run }));
  const report = box.report();
  expect(report).toMatchObject({
    total: { cost: { usd: 5 }, waste_usd: 5 },
    waste: [{ kind: 'failed_attempt', usd: 5, worst_run: summary.run }],
    savings: { achieved: { gross_usd: -1, net_usd: -1.5 }, overhead: { usd: 0.5 } },
    activity: { on_plan: true, experience: { lookups: 1, hits: 0 } },
  });
  expect(FORMATS.table(report)).toMatch(/Net loss +~-\$1\.50[\s\S]*list-price equivalents/);
});

test("an agent's text stays text in a terminal, in Markdown and in a spreadsheet", () => {
  const [box, log] = [storeBox(), transcript('s')];
  const goal = '=1+1 | <img src=x> [a](http://b) *c*\n\x1b[2J@you';
  box.import(box.log('s.jsonl', log.prompt(goal), log.step({ id: 'm', model: '-2+`m`', input: 1 })));
  expect(FORMATS.table(box.report())).not.toContain('\x1b');
  expect(FORMATS.markdown(box.report())).toContain(
    String.raw`| =1+1 \| &lt;img src=x&gt; \[a\](http:&#8203;//b) \*c\* @&#8203;you |`,
  );
  expect(parse(FORMATS.csv(box.report()), { columns: true })).toMatchObject([
    { label: expect.stringMatching(/^'=1\+1/), usd: '', basis: 'unknown', input: '1' },
  ]);
  expect(parse(FORMATS.csv(box.report('model')))[1][0]).toBe("'-2+`m`");
});

test('with no store it gives a hint, or zeros to a program', async () => {
  const box = sandbox();
  expect((await box.run(['report'])).stdout).toContain('aac import');
  expect(await box.json(['report'])).toMatchObject({ rows: [], total: { runs: 0, cost: { usd: 0 } } });
});
