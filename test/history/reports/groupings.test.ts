import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { storeBox } from '../import/store.js';
import { MODEL, transcript } from '../import/transcript.js';

const HAIKU = 'claude-haiku-4-5';

/** Each request is a session of its own, and its input tells it apart in a sum. */
function storeOf(...requests: [time: string, input: number, cwd?: string, model?: string][]) {
  const box = storeBox();
  for (const [time, input, cwd, model] of requests) {
    const log = transcript(`s${input}`, { start: Date.parse(`${time}Z`), cwd });
    box.import(box.log(`${input}.jsonl`, log.prompt('Fix it'), log.step({ id: `m${input}`, input, model })));
  }
  const run = (flags: string[], TZ = 'UTC') => box.run(['report', ...flags], { env: { TZ } });
  const report = async (line: string, TZ?: string) =>
    JSON.parse((await run([...line.split(' '), '--json'], TZ)).stdout);
  const rows = async (line: string, TZ?: string) =>
    (await report(line, TZ)).rows.map(({ key, tokens }) => `${key} ${tokens.input}`);
  return { box, run, report, rows };
}

test('a week begins on the local Monday, and a month on its local first day', async () => {
  // The first of March 2026 is a Sunday.
  const { rows } = storeOf(['2026-02-28T23:00', 1], ['2026-03-01T23:00', 20], ['2026-03-02T01:00', 300]);
  expect(await rows('--by week')).toEqual(['2026-02-23 21', '2026-03-02 300']);
  expect(await rows('--by week', 'Asia/Tokyo')).toEqual(['2026-02-23 1', '2026-03-02 320']);
  expect(await rows('--by month')).toEqual(['2026-02 1', '2026-03 320']);
  expect(await rows('--by month', 'Asia/Tokyo')).toEqual(['2026-03 321']);
});

test('a block lasts five hours from the whole hour of its first request, whatever the report leaves out', async () => {
  const { rows } = storeOf(
    ['2026-03-10T09:40', 1, '/projects/other'],
    ['2026-03-10T13:59', 20],
    ['2026-03-10T14:01', 300],
    ['2026-03-10T22:30', 4000],
  );
  const later = ['2026-03-10 14:00 300', '2026-03-10 22:00 4000'];
  expect(await rows('--by block')).toEqual(['2026-03-10 09:00 21', ...later]);
  expect(await rows('--by block --since 2026-03-10T12:00')).toEqual(['2026-03-10 09:00 20', ...later]);
  expect(await rows('--by block --project shop')).toEqual(['2026-03-10 09:00 20', ...later]);
});

test('filters by project, model and agent, in every part of the report', async () => {
  const { run, report } = storeOf(
    ['2026-03-10T09:00', 1000, '/projects/shop'],
    ['2026-03-10T10:00', 20_000, '/projects/workshop'],
    ['2026-03-10T11:00', 300_000, '/projects/shop', HAIKU],
  );
  const inputOf = async (line: string) => (await report(line)).total.tokens.input;
  const lines = ['--project shop', '--project /projects/workshop/', '--model HAIKU', `--model ${MODEL} --project shop`];
  expect(await Promise.all(lines.map(inputOf))).toEqual([301_000, 20_000, 300_000, 1000]);
  expect([await inputOf('--agent claude'), await inputOf('--agent codex'), await inputOf("--model '")]).toEqual([
    321_000, 0, 0,
  ]);

  const parts = await report('--by part --model haiku');
  expect(parts.activity.runs).toBe(1);
  expect(parts.rows.filter(({ cost }) => cost.usd !== 0)).toMatchObject([{ key: 'fixed_prefix' }, { key: 'prompts' }]);
  expect(parts.rows.reduce((sum, { cost }) => sum + cost.usd, 0)).toBeCloseTo(0.3, 6);
  expect((await run(['--project', 'nope'])).stdout).toContain('See the names with `aac report --by project`');
});

test('the row of a run has its date, its model and its project', async () => {
  const { run, report } = storeOf(['2026-03-10T09:00', 1000]);
  const about = { date: '2026-03-10', model: MODEL, project: '/projects/shop' };
  expect((await report('--by run')).rows).toMatchObject([about]);
  expect(parse((await run(['--by', 'run', '--format', 'csv'])).stdout, { columns: true })).toMatchObject([about]);
  expect((await run(['--by', 'run'])).stdout).toMatch(/2026-03-10 +claude-sonnet-4-5 .* shop +Fix it/);
});
