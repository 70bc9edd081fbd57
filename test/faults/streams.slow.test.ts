import { readdirSync, readFileSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { HARNESS_BRIDGES } from '../../bridges/index.js';
import { parseObject } from '../../protocol/json.js';
import { summarySchema } from '../../protocol/summary.js';
import { advance } from '../../src/controller/advance.js';
import { createState } from '../../src/controller/state.js';
import { createRun, openRun } from '../../src/runs/open-run.js';
import { openDatabase } from '../../src/store/database.js';
import { ledgerCaller } from '../../src/store/ledger-calls.js';
import { eventsOf, findRun, listDecisions } from '../../src/store/run-queries.js';
import { readStream } from '../../src/supervisor/transports/read-stream.js';
import { replayStream } from '../../src/supervisor/transports/replay.js';
import { fixture, sandbox } from '../support/aac.js';
import { call, decide, end, event, goal, hello, outcome, times, usage } from '../support/native.js';
import { testContext } from '../support/replay.js';
import { dice, PATIENT, ROUNDS } from './effort.js';
import { mutateText, mutateValue } from './mutate.js';

const LINES_A_BRIDGE = 15_000 * ROUNDS;

const NATIVE = [
  hello(),
  goal('Fix it'),
  event('conversation', { conversation: 'child', parent: 'main', model: 'gpt-5' }),
  ...times(6, (n) => [
    decide({ id: n, needs: 'grep' }),
    usage({ model: 'gpt-5', request: `r${n}`, input: 9, cache_read: 90, cache_write: 9, cache_write_1h: 4, output: 5 }),
    ...call({ command: 'make' }, { ok: false, output: 'red' }),
    outcome(false, { transient: n === 1 }),
    event('receipt', { decision: n, status: 'applied' }),
    usage({ conversation: 'main', scope: 'conversation', input: 99 * n, cost_usd: 0.01 * n }),
  ]),
  event('quota', { used: 0.5 }),
  end(),
];

function recordingsOf(bridge: string): unknown[][] {
  if (bridge === 'native') return [NATIVE];
  const files = readdirSync(fixture(bridge)).filter((name) => /\.(ndjson|jsonl)$/.test(name));
  const linesOf = (name: string) => readFileSync(fixture(`${bridge}/${name}`), 'utf8').split('\n');
  return files.map((name) =>
    linesOf(name)
      .filter((line) => line.length < 10_000)
      .flatMap((line) => parseObject(line) ?? []),
  );
}

function damaged(lines: unknown[], roll: ReturnType<typeof dice>) {
  const text = lines.map((line) => {
    const source = roll.below(10) === 0 ? roll.pick(lines) : line;
    return roll.below(10) === 0 ? mutateText(JSON.stringify(source), roll) : JSON.stringify(mutateValue(source, roll));
  });
  // Whole lines in between keep the bridge in states that real streams reach.
  return text
    .flatMap((line, index) => (roll.below(2) === 0 ? [JSON.stringify(lines[index]), line] : [line]))
    .join('\n');
}

const BRIDGES = ['native', ...HARNESS_BRIDGES.filter(({ observe }) => observe).map(({ name }) => name)];

test.each(BRIDGES)('survives damaged %s streams, stores only sane numbers, and replays them', PATIENT, async (name) => {
  const { home } = sandbox();
  const roll = dice();
  const call = ledgerCaller(home);
  const context = {
    ...(await testContext({ ladder: ['s', 'l'] })),
    ledger: async (method, argument) => call(method, argument),
  };
  const options = {
    bridges: context.bridges,
    bridge: context.bridges.find((bridge) => bridge.name === name),
    maxLineBytes: 1e6,
  };
  const recordings = recordingsOf(name);
  const db = openDatabase(home);

  for (let fed = 0; fed < LINES_A_BRIDGE; ) {
    const lines = times(5, () => roll.pick(recordings));
    fed += lines.length;
    const run = await openRun(context, { source: 'pipe' });
    const ending = await replayStream(run, new PassThrough().end(damaged(lines, roll)), options);
    const summary = summarySchema.parse(await run.finish(ending));
    expect(summary.warnings?.filter((warning) => /failed|store/.test(warning)) ?? []).toEqual([]);

    const stored = findRun(db, run.id);
    const state = createState();
    const replayed = [...eventsOf(db, stored)].flatMap(
      (logged) => advance(state, logged, context.policy).made?.decision ?? [],
    );
    const essence = ({ action, resource, reason, expected_cost }) => [action, resource, reason, expected_cost].join();
    expect(replayed.map(essence)).toEqual(listDecisions(db, { run: stored, limit: -1 }).map(essence));
  }
  const amounts = db
    .prepare('SELECT input, cache_read, cache_write, output, reasoning, coalesce(usd, 0) FROM usage')
    .raw()
    .all()
    .flat();
  expect(amounts.length).toBeGreaterThan(0);
  expect(amounts.filter((amount) => !(Number.isFinite(amount) && amount >= 0))).toEqual([]);
  db.close();
  call('close', undefined);
});

test('passes any bytes in any chunking unchanged, with the same summary', PATIENT, async () => {
  const roll = dice();
  const context = await testContext({ settings: { runtime: { max_line_bytes: 900 } } });
  const recordings = BRIDGES.flatMap(recordingsOf).filter((lines) => lines.length > 0 && lines.length < 60);

  async function pipe(bytes: Buffer, chunkSize: () => number) {
    const [source, stdout] = [new PassThrough(), new PassThrough()];
    const run = createRun(context, { id: 'run', clock: () => 1 });
    run.start();
    const rest = {
      ...context,
      ...context.settings,
      display: undefined,
      answers: false,
      interrupted: new Promise(() => {}),
    };
    const [outcome, output] = [readStream(run, { ...rest, source, stdout }), buffer(stdout)];
    for (let at = 0, size = 0; at < bytes.length; at += size) {
      size = chunkSize();
      if (!source.write(bytes.subarray(at, at + size))) await new Promise((resolve) => source.once('drain', resolve));
    }
    source.end();
    const { overhead: _, ...summary } = await run.finish((await outcome).ending);
    stdout.end();
    return { summary, output: (await output).toString('latin1') };
  }

  for (let round = 0; round < 60 * ROUNDS; round += 1) {
    const bytes = Buffer.from(damaged(roll.pick(recordings), roll));
    for (let flips = roll.below(20); flips > 0; flips -= 1) bytes[roll.below(bytes.length)] = roll.below(256);
    const whole = await pipe(bytes, () => bytes.length);
    if (whole.summary.stop) continue;
    expect(whole.output).toBe(bytes.toString('latin1'));
    expect(await pipe(bytes, () => 1 + roll.below(roll.pick([3, 50, 2000])))).toEqual(whole);
  }
});
