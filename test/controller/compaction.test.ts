import { expect, test } from 'vitest';
import { advance } from '../../src/controller/advance.js';
import { rulePolicy } from '../../src/controller/rules/rule-policy.js';
import { createState } from '../../src/controller/state.js';
import { createRun } from '../../src/runs/open-run.js';
import { Connection } from '../../src/supervisor/connection.js';
import { outlookFacts } from '../../src/view/outlook-text.js';
import { decide, event, goal, hello, outcome, usage } from '../support/native.js';
import { testContext } from '../support/replay.js';

const SMALL = { id: 's', price: { input: 1, output: 5, cache_read: 0.1, cache_write: 1.25 } };
const LARGE = { id: 'l', price: { input: 5, output: 25, cache_read: 0.5, cache_write: 6.25 } };
const GOAL = `Port the parser. ${'Mind the details. '.repeat(50)}Never touch the lexer.`;
const prompt = (tokens: number) => usage({ model: 's', cache_read: tokens });

/** A native agent whose fixed prefix is 20,000 tokens. */
async function agent(
  lines: object[],
  { offer = { compaction: 'cached' }, isTuned = true, models = [SMALL, LARGE] } = {},
) {
  const context = await testContext();
  const run = createRun({ ...context, config: { ...context.config, tuned: isTuned ? {} : undefined } }, {});
  const [entries, answers] = [[], []];
  run.watch({ name: 'test', logged: (entry) => void entries.push(entry) });
  run.start();
  const reply = (line) => answers.push(JSON.parse(line)) > 0;
  const connection = new Connection(run, { ...context, checkers: [], answers: true, reply });
  for (const line of [hello({ models, ...offer }), goal(GOAL), decide(), prompt(20_000), ...lines])
    connection.line(JSON.stringify(line));
  return { run, entries, answers: answers.slice(1), actions: answers.slice(1).map(({ action }) => action) };
}

test('compacts once the remaining steps repay it, and not a step sooner', async () => {
  // In cents: the summary is 1.4 + 2.5, and the first request costs 3.075 instead of 1.4. Each later one saves 0.97,
  // and each is charged 0.053 for look-ups. So 7 steps lose 0.126, and 8 gain 0.791.
  const { answers } = await agent([prompt(140_000), decide({ remaining_steps: 7 }), decide({ remaining_steps: 8 })]);
  expect(answers).toMatchObject([
    { action: 'RUN_SMALL_MODEL' },
    { action: 'COMPACT', reason: 'saving_exceeds_cost', expected_cost: expect.closeTo(0.06775, 8), cost_unit: 'usd' },
  ]);
  expect(answers[1].message).toContain(GOAL);
});

test.for([
  ['below the bound on harm', 129_000, {}],
  ['without --tuned', 300_000, { isTuned: false }],
  ['for an agent that does not offer it', 300_000, { offer: {} }],
  ['without a price', 300_000, { models: [{ id: 's' }] }],
  ['when a summary that misses the cache is too dear', 140_000, { offer: { compaction: 'uncached' } }],
])('does not compact %s', async ([, tokens, options]) => {
  expect((await agent([prompt(tokens), decide({ remaining_steps: 12 })], options)).actions).toEqual([
    'RUN_SMALL_MODEL',
  ]);
});

test('compacts before a switch, which follows at the next question and is priced by the short prompt', async () => {
  const receipt = event('receipt', { decision: 'c', status: 'applied' });
  const { answers } = await agent([prompt(90_000), outcome(false), decide({ id: 'c' }), receipt, decide()]);
  expect(answers).toMatchObject([
    { action: 'COMPACT', reason: 'compact_before_switch' },
    { action: 'RUN_LARGE_MODEL', expected_cost: expect.closeTo(43_000 * 6.25e-6, 8) },
  ]);
});

test.for([
  ['of a short conversation', 30_000, {}],
  ['away from a model that is down', 140_000, { cause: 'model_unavailable' }],
])('a switch %s comes at once', async ([, tokens, fields]) => {
  expect((await agent([prompt(tokens), outcome(false, fields), decide()])).actions).toEqual(['RUN_LARGE_MODEL']);
});

test('a shorter prompt is the receipt, and an order that was ignored is not repeated at each step', async () => {
  const sizes = [140_000, 150_000, 190_000, 40_000];
  const { actions, entries } = await agent(sizes.flatMap((tokens) => [prompt(tokens), decide()]));
  expect(actions).toEqual(['COMPACT', 'RUN_SMALL_MODEL', 'COMPACT', 'RUN_SMALL_MODEL']);
  const receipts = entries.flatMap(({ receipt }) => receipt ?? []);
  const orders = entries.flatMap(({ made }) => (made?.decision.action === 'COMPACT' ? made.seq : []));
  expect(orders.map((order) => receipts.find(({ seq }) => seq === order)?.status)).toEqual([undefined, 'applied']);
});

test("the goal is put back once after the harness's own compaction, with the latest prompt", async () => {
  const lines = [goal('Now the tests.'), prompt(120_000), prompt(35_000), decide(), prompt(36_000), decide()];
  const { answers, actions } = await agent(lines, { offer: {} });
  expect(actions).toEqual(['NUDGE', 'RUN_SMALL_MODEL']);
  expect(answers[0].message).toContain(`${GOAL}\n\nTheir latest prompt:\n\nNow the tests.`);
  expect((await agent(lines, { isTuned: false })).actions).not.toContain('NUDGE');
});

test('the log replays each compaction, and holds no more of the goal than its preview', async () => {
  const { entries } = await agent([prompt(140_000), decide(), prompt(40_000), decide()]);
  const log = JSON.stringify(entries.map(({ event }) => event));
  const state = createState();
  const replayed = JSON.parse(log).map((logged) => advance(state, logged, rulePolicy).made?.decision);
  expect(replayed).toEqual(entries.map(({ made }) => made?.decision));
  expect(replayed).toContainEqual(expect.objectContaining({ action: 'COMPACT' }));
  expect(log + JSON.stringify(replayed)).not.toContain('lexer');
});

test('the outlook has the size, the next request and the end of the cache', async () => {
  const ts = new Date(2030, 0, 1, 9, 30).getTime();
  const facts = async (tokens: object, minutes: number) =>
    outlookFacts((await agent([usage({ model: 'l', output: 1000, ts, ...tokens })])).run.state, ts + minutes * 60_000);
  // Warm: 100k read, 1k written and 1k of output. Cold: 101k written.
  const written = { cache_read: 90_000, cache_write: 10_000 };
  expect(await facts(written, 4)).toEqual(['context 101k', 'next request ~$0.081', 'cache cold at 09:35, then ~$0.66']);
  expect(await facts(written, 5)).toEqual(['context 101k', 'next request ~$0.66', 'cache is cold']);
  expect((await facts({ ...written, cache_write_1h: 10_000 }, 5))[2]).toBe('cache cold at 10:30, then ~$1.00');
  expect(await facts({ ...written, model: 'unpriced' }, 0)).toEqual(['context 101k', 'cache cold at 09:35']);
});
