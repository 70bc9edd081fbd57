import { describe, expect, test } from 'vitest';
import { LEVERS, type Lever } from '../../../protocol/capabilities.js';
import { BRIDGES, HARNESSES, type Harness } from './harnesses.js';
import { steer } from './steer.js';

type Cases = Record<string, (harness: Required<Harness>) => Promise<void>>;

const STOP = { action: 'STOP' } as const;
const NUDGE = { action: 'NUDGE', message: 'Read the log first.' } as const;
const RESUME = /(resume|--session(-id)?) (session|thread) .*left off/;
const forbid = (id: string) => [{ id, permitted: false }];

/** What each lever promises. A bridge that advertises a lever gets all of its cases. */
const PROMISES: Record<Lever, Cases> = {
  meter: {
    async 'a token cap ends the run before one more request, with every token counted'(harness) {
      const run = await steer(harness, { calls: Array(5).fill('shell'), limits: { max_tokens: 150 } });
      expect(run.requests).toHaveLength(2);
      expect(run.summary).toMatchObject({ stop_reason: 'max_tokens', tokens: { input: 180, output: 20 } });
    },
  },
  switch: {
    async 'the run starts on the first rung, and stays on the one that it is moved to'(harness) {
      const [small, large] = harness.models;
      const at = { step: { action: 'RUN_LARGE_MODEL', resource: large } } as const;
      const run = await steer(harness, { calls: ['shell', 'shell'], ladder: [small, large], at });
      expect(run.requests.map(({ model }) => model)).toEqual([small, large, large]);
      expect([run.receiptOf('scripted'), run.exitCode]).toEqual(['applied', 0]);
    },
  },
  effort: {
    async 'a rung sets the reasoning effort'(harness) {
      const [model] = harness.models;
      const at = { step: { action: 'RUN_LARGE_MODEL', resource: `${model}@high` } } as const;
      const run = await steer(harness, { calls: ['shell'], ladder: [model, `${model}@high`], at });
      expect(run.requests.map(({ model, effort }) => [model, effort])).toEqual([
        [model, undefined],
        [model, 'high'],
      ]);
      expect(run.receiptOf('scripted')).toBe('applied');
    },
  },
  subagent_model: {
    async 'a sub-agent of the large model runs on the small one'(harness) {
      const [small, large] = harness.models;
      const at = { subagent: { action: 'RUN_SMALL_MODEL', resource: small } } as const;
      const run = await steer(harness, {
        calls: [harness.subagent],
        ladder: [small, large],
        strategy: 'plan_first',
        at,
      });
      expect(run.requests.map(({ model }) => model)).toEqual([large, small, large]);
      expect(run.receiptOf('scripted')).toBe('applied');
    },
  },
  nudge: {
    async 'the next request has the message'(harness) {
      const run = await steer(harness, { calls: ['shell'], at: { step: NUDGE } });
      expect(run.requests.map(({ heard }) => heard)).toEqual(['', NUDGE.message]);
      expect([run.receiptOf('scripted'), run.exitCode]).toEqual(['applied', 0]);
    },
    async 'a message that never reaches the model is not applied'(harness) {
      const run = await steer(harness, { calls: ['shell'], at: { step: NUDGE }, diesOnMessage: true });
      expect([run.requests.length, run.receiptOf('scripted')]).toEqual([1, 'advisory']);
    },
  },
  veto: {
    async 'a forbidden tool does not run, the model hears why, and other calls run'(harness) {
      const run = await steer(harness, { calls: ['shell', 'scout'], settings: { tools: forbid(harness.shell) } });
      expect(run.ran).toEqual(['scout']);
      expect(run.requests[1].heard).toContain(`${harness.shell} is not permitted`);
      expect(run.receiptOf('tool_not_permitted')).toBe('applied');
    },
    async 'nothing is delegated when the tool that delegates is forbidden, by any of its names'(harness) {
      for (const name of harness.delegates) {
        expect((await steer(harness, { calls: ['scout'], settings: { tools: forbid(name) } })).ran).toEqual([]);
      }
    },
    async 'a forbidden sub-agent does not start, and another does'(harness) {
      const run = await steer(harness, { calls: ['scout', 'critic'], settings: { subagents: forbid('scout') } });
      expect(run.ran).toEqual(['critic']);
      expect(run.requests[1].heard).toContain('scout is not permitted');
    },
    async 'a stop before a call keeps it from running, and ends the run'(harness) {
      const run = await steer(harness, { calls: ['scout', 'shell'], at: { subagent: STOP } });
      expect([run.ran, run.requests.length, run.exitCode]).toEqual([[], 1, 124]);
    },
  },
  stop: {
    async 'no request follows a stop, and the user is told how to go on'(harness) {
      const run = await steer(harness, { calls: ['shell', 'shell'], at: { step: STOP } });
      expect([run.requests.length, run.exitCode, run.summary.status]).toEqual([1, 124, 'stopped']);
      const bridge = BRIDGES.find(({ name }) => name === harness.bridge);
      if (bridge?.resumes === false) expect(run.summary.resume_command).toBeUndefined();
      else if (bridge?.taskCommand) expect(run.summary.resume_command).toMatch(RESUME);
    },
  },
  compact: {
    async 'the summary comes between two steps, and the goal follows it'(harness) {
      const prices = Object.fromEntries(harness.models.map((model) => [model, { input: 1, output: 5 }]));
      const at = { step: { action: 'COMPACT' } } as const;
      const run = await steer(harness, { calls: ['shell'], ladder: harness.models, settings: { prices }, at });
      expect(run.requests.map(({ agent }) => agent)).toEqual(['main', 'summary', 'main']);
      expect(run.requests[2].heard).toMatch(/was compacted.*Fix the build/s);
      expect([run.receiptOf('scripted'), run.exitCode]).toEqual(['applied', 0]);
    },
  },
  follow: {
    async 'every step has a whole decision, which the agent applies'(harness) {
      const run = await steer(harness, { calls: ['shell'], ladder: harness.models });
      expect(run.summary.decisions).toMatchObject({ applied: 2, by_action: { RUN_SMALL_MODEL: 2 } });
    },
  },
};

test('every bridge has a stand-in, and every lever a case', () => {
  const live = BRIDGES.filter(({ observe, steer }) => observe || steer);
  expect(new Set(HARNESSES.map(({ bridge }) => bridge))).toEqual(new Set(live.map(({ name }) => name)));
  expect(Object.keys(PROMISES)).toEqual(LEVERS);
});

describe.each(HARNESSES)('$title', (given) => {
  const harness = { models: ['small', 'large'], subagent: 'scout', ...given } as Required<Harness>;
  const levers = BRIDGES.find(({ name }) => name === harness.bridge)?.levers ?? [];

  for (const lever of levers.filter((lever) => !harness.lacks?.includes(lever))) {
    for (const [title, keep] of Object.entries(PROMISES[lever])) test(`${lever}: ${title}`, () => keep(harness));
  }

  test('it says that it cannot enforce `permitted: false` exactly when it has no veto', async () => {
    const { summary, exitCode } = await steer(harness, { calls: [], settings: { tools: forbid('deploy') } });
    expect([summary.bridge, exitCode]).toEqual([harness.bridge, 0]);
    expect(summary.warnings ?? []).toEqual(
      levers.includes('veto') ? [] : [expect.stringMatching(/cannot enforce.*deploy/)],
    );
  });
});
