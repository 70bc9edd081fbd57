import { EventEmitter } from 'node:events';
import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, onTestFinished, test, vi } from 'vitest';
import { native } from '../../bridges/native/index.js';
import { createRun } from '../../src/runs/open-run.js';
import { Connection } from '../../src/supervisor/connection.js';
import { plainText } from '../../src/system/text/plain-text.js';
import { layOut } from '../../src/view/layout.js';
import { LiveBoard } from '../../src/view/live-board.js';
import { Panel } from '../../src/view/panel.js';
import { plainBoard } from '../../src/view/plain-board.js';
import { PlainStream } from '../../src/view/plain-stream.js';
import { until } from '../support/aac.js';
import { type ReplayOptions, testContext } from '../support/replay.js';

const usage = { type: 'usage', model: 'small', input: 100, cache_read: 800, cache_write: 100, output: 50 };
const PRICED = { settings: { prices: { small: { input: 1, output: 10 } } } };
const call = (id: number, command = 'npm test') => [
  { type: 'tool', id, name: 'bash', input: { command } },
  { type: 'tool_result', id, ok: false, output: '1 failed' },
];

async function agentRun(options: ReplayOptions = {}) {
  const run = createRun(await testContext(options));
  const play = (events: object[]) => {
    run.start();
    const connection = new Connection(run, {
      bridges: [],
      cwd: '',
      env: {},
      checkers: [],
      answers: true,
      reply: () => true,
    });
    connection.observeWith(native);
    for (const event of events) connection.guard.object({ aac: 1, ...event });
  };
  return { run, play };
}

async function panelAfter(events: object[], options?: ReplayOptions) {
  const { run, play } = await agentRun(options);
  const panel = new Panel(run, 'title');
  run.watch({ name: 'test', logged: (entry) => panel.timeline.take(entry, run.state) });
  play(events);
  return (columns = 100, rows = 30) => layOut(panel.liveRows({ columns, rows }), columns, false).join('\n');
}

function boardOnFakeTerminal(title?: string) {
  const writes: string[] = [];
  const write = (text: unknown) => writes.push(plainText(String(text))) > 0;
  const terminal = Object.assign(new EventEmitter(), { columns: 80, rows: 30, hasColors: () => false, write });
  const board = new LiveBoard({ terminal: terminal as never, replacesStdout: true, title });
  onTestFinished(() => board.close());
  return { board, writes };
}

test.for([
  ['an estimate', [usage], PRICED, /cost +~\$0\.0015 estimated/],
  ['a reported cost', [{ ...usage, cost_usd: 0.5 }], {}, /cost +\$0\.50 reported/],
  ['a lower bound', [usage, { ...usage, model: 'new' }], PRICED, /cost +≥\$0\.0015 partial/],
  [
    'an unpriced model',
    [usage],
    { limits: { max_cost: 1, max_steps: 9 } },
    /unknown \(small has no price\)[\s\S]*cost unknown of \$1/,
  ],
  ['no usage', [], {}, /cost +unknown.*\ntokens unknown/],
  ['list prices on a plan', [{ type: 'hello', billing: 'plan' }, usage], PRICED, /list price; billed by plan/],
  ['tokens by kind', [usage], {}, /100 in · 50 out · cache 800 read, 100 written, 80% hit/],
  ['what comes next', [usage], PRICED, /ahead +context 1\.05k · next request ~\$0\.0015 · cache cold at \d\d:\d\d/],
  ['a plan', [{ type: 'quota', window: 'five_hour', used: 0.5 }], {}, /plan +█{10}░{10} five hour 50% used/],
  ['a limit', [usage], { limits: { max_steps: 4 } }, /limit +█{5}░{15} steps 1 of 4/],
  ['a stop', [usage, usage], { limits: { max_steps: 1 } }, /stop · max steps +enforced/],
  [
    'a burn rate',
    [
      { type: 'hello', ts: 1000 },
      { ...usage, cost_usd: 0.5, ts: 31_000 },
    ],
    {},
    /\$1\.00\/min/,
  ],
] as const)('shows %s', async ([, events, options, expected]) => {
  expect((await panelAfter([...events], options))()).toMatch(expected);
});

test("at 80 columns a step's command and error get the room of a model's name that only repeats", async () => {
  const failing = (id: number, model: string) => [
    { ...usage, model },
    { type: 'tool', id, name: 'bash', input: { command: `npm test -- checkout-${id}.test.ts` } },
    { type: 'tool_result', id, ok: false, output: "Cannot find module './cart'" },
  ];
  const frame = await panelAfter(
    ['claude-haiku-4-5', 'claude-haiku-4-5', 'claude-opus-4-5'].flatMap((m, n) => failing(n, m)),
  );
  expect(frame(80)).toMatch(/bash npm test -- checkout-1\.test\.ts +Cannot find module '\.\/cart'/);
  expect(frame(80).match(/claude-\w+/g)).toEqual(['claude-haiku', 'claude-opus']);
  expect(frame(140).match(/claude-\w+/g)).toHaveLength(3);
});

test('a loop is advice, until the agent gets out of it', async () => {
  const loop = [1, 2, 3].flatMap((id) => call(id));
  expect((await panelAfter(loop))()).toMatch(
    /nudge · loop detected +advisory[\s\S]*3× the same result: bash npm test +advice/,
  );
  expect((await panelAfter([...loop, ...call(4, 'ls')]))()).not.toContain('the same result');
});

test.for(['applied', 'refused'])('shows a receipt that says %s', async (status) => {
  const asked = [
    { type: 'hello', models: [{ id: 'small' }] },
    { type: 'decide', id: 'd' },
  ];
  const frame = await panelAfter([...asked, { type: 'receipt', decision: 'd', status }]);
  expect(frame()).toMatch(new RegExp(`model small · cheapest adequate model +${status}`));
});

test('a frame fits any room, whatever the text', async () => {
  const events = Array.from({ length: 100 }, (_, n) => call(n, `${n} 日本語😀\t\n`.repeat(n))).flat();
  const frame = await panelAfter([{ ...usage, model: '長'.repeat(99) }, ...events], {
    limits: { max_steps: 500, max_tokens: 1e6 },
  });
  const fits = fc.property(fc.integer({ min: 1, max: 160 }), fc.integer({ min: 1, max: 30 }), (columns, rows) => {
    const lines = frame(columns, rows).split('\n');
    expect(lines.length).toBeLessThanOrEqual(rows);
    expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThanOrEqual(columns);
  });
  fc.assert(fits, { seed: 1, numRuns: 25 });
});

test('text that is cut keeps its distance from the next column', async () => {
  const result = { type: 'tool_result', id: 1, output: 'y'.repeat(150) };
  const frame = await panelAfter([usage, call(1, 'x'.repeat(150))[0], result]);
  for (let columns = 90; columns < 100; columns += 1) expect(frame(columns)).toMatch(/x… y+… small/);
});

test('stderr reads the same wherever its chunks are cut', () => {
  const bytes = Buffer.from('日😀 \x1b[31mred\x1b[0m\r\n\x1b]0;title\x1b\\10%\r20%\x1b]52;c;eA==\x07 end');
  for (let size = 1; size <= bytes.length; size += 1) {
    const stream = new PlainStream();
    let text = '';
    for (let at = 0; at < bytes.length; at += size) text += stream.write(bytes.subarray(at, at + size));
    expect(text + stream.end()).toBe('日😀 red\n10%\n20% end');
  }
});

test('runs share a board under its title and attempts', async () => {
  const { board, writes } = boardOnFakeTerminal('the goal');
  const failed = {
    label: 'small',
    verdict: 'FAIL',
    detail: '1 test',
    cost: { usd: 0.02, basis: 'estimated' },
  } as const;
  board.setAttempts([failed, { label: 'large' }]);
  const runs = [await agentRun(), await agentRun()];
  for (const [index, { run, play }] of runs.entries()) {
    board.show(run, `run ${index}`).open?.();
    play(call(1, `job-${index}`));
  }
  await until(() =>
    /the goal[\s\S]*FAIL small 1 test +~\$0\.02[\s\S]*large[\s\S]*job-0[\s\S]*job-1/.test(writes.at(-1) ?? ''),
  );
  for (const { run } of runs) await run.finish({ exitCode: 0 });
  board.setAttempts([failed, { label: 'large', verdict: 'PASS' }]);
  await board.close();
  expect(writes.at(-1)).toMatch(/the goal +2 attempts\n.*FAIL.*\n.*PASS large\n$/);
});

test('without a terminal each verdict is said once', () => {
  const stderr = new PassThrough({ encoding: 'utf8' });
  const board = plainBoard(stderr, { quiet: false });
  board.setAttempts([{ label: 'small' }]);
  board.setAttempts([{ label: 'small', verdict: 'FAIL', detail: '1\ntest' }]);
  board.setAttempts([{ label: 'small', verdict: 'FAIL' }, { label: 'large' }]);
  expect(stderr.read()).toBe('aac: attempt 1 (small): FAIL, 1 test\n');
});

test('an answer that the agent has printed is not repeated', async () => {
  const { board, writes } = boardOnFakeTerminal();
  const { run, play } = await agentRun();
  const display = board.show(run);
  display.open?.();
  play([{ type: 'message', text: 'All\ndone.' }]);
  for (const line of ['All', 'done.']) display.text?.(line);
  await run.finish({ exitCode: 0 });
  expect(writes.join('').match(/^done\.$/gm)).toHaveLength(1);
});

test('a view that fails costs one warning, and text and the summary still come', async () => {
  const broken = vi.spyOn(Panel.prototype, 'liveRows').mockImplementation(() => {
    throw new Error('no paint');
  });
  onTestFinished(() => broken.mockRestore());
  const { board, writes } = boardOnFakeTerminal();
  const { run } = await agentRun();
  const display = board.show(run);
  display.open?.();
  await until(() => writes.length > 0);
  display.stderr?.(Buffer.from('still here\n'));
  await run.finish({ exitCode: 0 });
  expect(writes.join('')).toMatch(/^aac: warning: the view failed \(no paint\).*\nstill here\naac: completed/);
});
