import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ACTIONS } from '../../protocol/actions.js';
import { call, decide, end, event, goal, hello, outcome, TIERS, times, usage } from '../support/native.js';
import { type ReplayOptions, replay } from '../support/replay.js';

async function choices(lines: object[], options?: ReplayOptions) {
  const { decisions } = await replay(lines, options);
  return decisions.map(({ action, resource }) => `${action} ${resource ?? ''}`.trim());
}
const failing = (count: number, fields = {}) => times(count, () => [decide(), outcome(false, fields)]);

test('prefers a deterministic tool, then another tool, then the cheapest adequate model', async () => {
  const tools = [
    { id: 'web', capabilities: ['search', 'fetch'] },
    { id: 'grep', deterministic: true, capabilities: ['search'] },
  ];
  const models = [TIERS[2], { ...TIERS[1], capabilities: ['vision'] }, TIERS[0]];
  const needs = ['search', 'fetch', undefined, 'unheard_of', 'vision'].map((need) => decide({ needs: need }));
  expect(await choices([hello({ tools, models }), ...needs])).toEqual([
    'CALL_DETERMINISTIC_TOOL grep',
    'CALL_TOOL web',
    'RUN_SMALL_MODEL s',
    'RUN_SMALL_MODEL s',
    'RUN_LARGE_MODEL l',
  ]);
});

test('reaches all three tiers on real failures, and gives up on the last', async () => {
  expect(await choices([hello(), ...failing(6)])).toEqual([
    'RUN_SMALL_MODEL s',
    'RUN_LARGE_MODEL l',
    ...times(3, () => 'RUN_FRONTIER_MODEL f'),
    'STOP',
  ]);
});

test('escalates no more often than allowed, and starts again with a new goal', async () => {
  const settings = { controller: { max_escalations: 1 } };
  expect(await choices([hello(), ...failing(3), goal('next'), decide()], { settings })).toEqual([
    'RUN_SMALL_MODEL s',
    'RUN_LARGE_MODEL l',
    'RUN_LARGE_MODEL l',
    'RUN_SMALL_MODEL s',
  ]);
});

test('retries a transient failure once, and never escalates for it', async () => {
  expect(await choices([hello(), ...failing(3, { transient: true })])).toEqual([
    'RUN_SMALL_MODEL s',
    'RETRY s',
    'FALLBACK_TO_HARNESS',
  ]);
});

test('does not escalate for a red test, or for a tool that did not help', async () => {
  const tools = [{ id: 'grep', deterministic: true }];
  const search = decide({ needs: 'grep' });
  const lines = [
    hello({ models: TIERS, tools }),
    decide(),
    ...call('npm test', { ok: false }),
    search,
    outcome(false),
    search,
  ];
  expect(await choices(lines)).toEqual(['RUN_SMALL_MODEL s', 'CALL_DETERMINISTIC_TOOL grep', 'RUN_SMALL_MODEL s']);
});

test('delegates only to an advertised, permitted sub-agent, and not below depth 3', async () => {
  const offer = { models: TIERS, subagents: [{ id: 'scout' }, { id: 'root' }], permissions: { deny: ['root'] } };
  const chain = ['a', 'b', 'c'].map((id, index) =>
    event('conversation', { conversation: id, parent: ['main', 'a', 'b'][index] }),
  );
  const lines = [
    hello({ ...offer, conversation: 'main' }),
    ...['scout', 'root', 'ghost'].map((needs) => decide({ needs })),
    ...chain,
    decide({ conversation: 'b', needs: 'scout' }),
    decide({ conversation: 'c', needs: 'scout' }),
    decide({ conversation: 'c', point: 'subagent' }),
  ];
  const { decisions } = await replay(lines);
  expect(decisions.map(({ resource }) => resource)).toEqual(['scout', 's', 's', 'scout', 's', undefined]);
  expect(decisions.at(-1)).toMatchObject({ veto: true, reason: 'max_depth' });
});

test('takes its models from the settings when the agent advertises none, and routes nothing with neither', async () => {
  expect(await choices([hello({}), ...failing(2)], { settings: { models: ['a', 'b'] } })).toEqual([
    'RUN_SMALL_MODEL a',
    'RUN_LARGE_MODEL b',
  ]);
  expect(await choices([hello({}), ...failing(2)])).toEqual(['CONTINUE', 'CONTINUE']);
});

test('never moves a pinned model', async () => {
  const lines = [hello({ models: TIERS, pinned_model: 'l' }), ...failing(3)];
  expect(await choices(lines)).toEqual(times(3, () => 'RUN_LARGE_MODEL l'));
});

test('falls back along the chain, and has that answer reviewed once', async () => {
  const settings = { models: ['a', 'b'], controller: { fallback_models: ['spare'], review_fallback: true } };
  const lines = [
    ...failing(2, { cause: 'model_unavailable' }),
    decide(),
    ...times(2, () => decide({ point: 'final' })),
  ];
  expect(await choices(lines, { settings })).toEqual([
    'RUN_SMALL_MODEL a',
    'RUN_LARGE_MODEL spare',
    'RUN_LARGE_MODEL b',
    'NUDGE',
    'DONE',
  ]);
});

test('switches back for good when the provider rejects the conversation', async () => {
  const lines = [hello(), ...failing(1), ...failing(1, { cause: 'conversation_rejected' }), ...failing(2)];
  expect(await choices(lines)).toEqual([
    'RUN_SMALL_MODEL s',
    'RUN_LARGE_MODEL l',
    'RUN_SMALL_MODEL s',
    'RUN_SMALL_MODEL s',
  ]);
});

test.each([
  [1, 'RUN_LARGE_MODEL l'],
  [20, 'RUN_SMALL_MODEL s'],
])('weighs a warm cache against %i remaining steps', async (remaining_steps, expected) => {
  // 100,000 tokens cost $0.05 to keep, and on the cheaper model $0.20 to rewrite and then $0.01 a step.
  const models = [
    { id: 's', price: { input: 1.6, cache_write: 2, cache_read: 0.1, output: 0 } },
    { id: 'l', price: { input: 5, cache_read: 0.5, output: 1 } },
  ];
  const edit = [event('tool', { id: 1, name: 'edit', kind: 'edit' }), event('tool_result', { id: 1, ok: true })];
  const lines = [
    hello({ models }),
    decide(),
    usage({ model: 'l', cache_read: 100_000 }),
    ...edit,
    decide({ remaining_steps }),
  ];
  expect(await choices(lines, { strategy: 'plan_first' })).toEqual(['RUN_LARGE_MODEL l', expected]);
});

test('vetoes only a tool that is not permitted', async () => {
  const settings = { tools: [{ id: 'web', permitted: false }] };
  const { decisions } = await replay(
    ['bash', 'web'].map((needs) => decide({ point: 'tool', needs })),
    { settings },
  );
  expect(decisions).toMatchObject([{ veto: true, reason: 'tool_not_permitted' }]);
});

test('decides for each step of an agent that never asks', async () => {
  expect(await choices([...call('ls'), ...call('pwd'), end()])).toEqual(['CONTINUE', 'CONTINUE', 'DONE']);
});

test('costs one warning when the policy throws', async () => {
  const policy = {
    name: 'broken',
    decide() {
      throw new Error('oops');
    },
  };
  const { summary } = await replay([hello(), ...failing(3)], { policy });
  expect(summary.decisions.by_action).toEqual({ FALLBACK_TO_HARNESS: 3 });
  expect(summary.warnings).toEqual([expect.stringContaining('oops')]);
});

test('never lets an unadvertised or forbidden resource through, whatever the policy says', async () => {
  const offer = {
    models: [...TIERS, { id: 'banned', tier: 'large', permitted: false }],
    tools: [{ id: 'grep', deterministic: true }, { id: 'rm' }],
    subagents: [{ id: 'scout' }],
    permissions: { deny: ['rm'] },
  };
  const allowed = {
    s: 'RUN_SMALL_MODEL',
    l: 'RUN_LARGE_MODEL',
    f: 'RUN_FRONTIER_MODEL',
    grep: 'CALL_DETERMINISTIC_TOOL',
    scout: 'DELEGATE_SUBAGENT',
  };
  const resource = fc.oneof(fc.constantFrom(...Object.keys(allowed), 'banned', 'rm', 'ghost'), fc.jsonValue());
  const proposal = fc.oneof(
    fc.record({ action: fc.constantFrom(...ACTIONS), resource, confidence: fc.double() }),
    fc.jsonValue(),
  );
  const answers = fc.sample(proposal, { seed: 1, numRuns: 3000 });
  const policy = { name: 'wild', decide: () => answers.pop() };
  const { decisions } = await replay([hello(offer), ...times(3000, () => decide())], { policy });

  expect(decisions).toHaveLength(3000);
  for (const { action, resource: id, confidence } of decisions) {
    if (/^(RUN|CALL|DELEGATE|REUSE)/.test(action)) expect(allowed[id]).toBe(action);
    else if (id !== undefined) expect(allowed).toHaveProperty(id);
    expect(confidence >= 0 && confidence <= 1).toBe(true);
  }
});
