import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { JsonObject } from '../../../protocol/json.js';
import { advance } from '../../../src/controller/advance.js';
import { rulePolicy } from '../../../src/controller/rules/rule-policy.js';
import { createState } from '../../../src/controller/state.js';
import { createContext } from '../../../src/runs/context.js';
import { openFedRun } from '../../../src/runs/fed-run.js';
import { loadSettings } from '../../../src/settings/load.js';
import { withExperience } from '../../../src/store/experience/native/ledger-calls.js';
import { ledgerCaller } from '../../../src/store/ledger-calls.js';
import type { LedgerPort } from '../../../src/store/ledger-port.js';
import { openLedger } from '../../../src/store/ledger-writer.js';
import { eventsOf, findRun } from '../../../src/store/run-queries.js';
import { ROOT, sandbox } from '../../support/aac.js';
import { event, goal, hello, outcome, usage } from '../../support/native.js';
import { FIXED, GOAL, solvedBefore } from './repository.js';

type Box = ReturnType<typeof sandbox>;

/** A native run with the store on this thread, so that no look-up is late. */
async function openAgent({ home, cwd, env }: Box, recall?: () => Promise<unknown>) {
  const call = ledgerCaller(home, () => withExperience(openLedger(home), home));
  const methods: string[] = [];
  const ledger = (async (method, argument) => {
    methods.push(method);
    return method === 'recall' && recall ? recall() : call(method, argument);
  }) as LedgerPort;
  const context = await createContext(await loadSettings({ cwd, env }), { cwd, env, ledger });
  const fed = await openFedRun(context, { source: 'library' });
  onTestFinished(() => fed.close().then(() => void call('close', undefined)));
  fed.emit(hello());
  const after = (...events: JsonObject[]) => {
    for (const one of events) fed.emit(one);
    return fed.decide();
  };
  return { ...fed, methods, after, actionAfter: async (...events: JsonObject[]) => (await after(...events)).action };
}

test('offers an experience once, and counts its use', async () => {
  const box = await solvedBefore();
  const agent = await openAgent(box);
  expect(agent.fetch(box.id)).toBeUndefined();
  expect(await agent.after(goal(`Please ${GOAL}`))).toMatchObject({ action: 'REUSE_EXPERIENCE', resource: box.id });
  expect(agent.fetch(box.id)).toMatchObject({ patch: box.patch.toString(), trajectory: [{ input: 'npm test' }] });
  expect(await agent.actionAfter(outcome(true))).toBe('RUN_SMALL_MODEL');
  expect(await agent.actionAfter(outcome(false))).toBe('RUN_LARGE_MODEL');
  expect(box.stored()).toMatchObject({ uses: 1, retired_at: null });
});

test('a failed reuse is retired, and does not count against a model', async () => {
  const box = await solvedBefore();
  const agent = await openAgent(box);
  await agent.after(goal(GOAL));
  expect(await agent.actionAfter(outcome(false, { transient: true }))).toBe('RETRY');
  expect(box.stored().retired_at).toBeNull();
  expect(await agent.actionAfter(outcome(false, { detail: 'still red' }))).toBe('RUN_SMALL_MODEL');
  expect(box.stored().retired_reason).toBe('still red');
  expect(await agent.actionAfter(goal(GOAL))).toBe('RUN_SMALL_MODEL');
});

test('an experience that the agent passes over is not blamed', async () => {
  const box = await solvedBefore();
  const agent = await openAgent(box);
  const { id } = await agent.after(goal(GOAL));
  await agent.after(event('receipt', { decision: id, status: 'refused' }), outcome(false));
  expect(await agent.actionAfter(goal(GOAL))).toBe('REUSE_EXPERIENCE');
  await agent.after(usage({ model: 's', input: 10 }), outcome(false));
  expect(box.stored().retired_at).toBeNull();
});

test('offers nothing for another goal, conversation or folder, or on changed files', async () => {
  const box = await solvedBefore();
  const agent = await openAgent(box);
  expect(
    await agent.actionAfter(event('conversation', { conversation: 'main' }), goal(GOAL), goal('Fix the build')),
  ).toBe('RUN_SMALL_MODEL');
  agent.emit(goal(GOAL));
  expect((await agent.decide({ conversation: 'other' })).action).toBe('RUN_SMALL_MODEL');
  expect(await agent.actionAfter(event('conversation', { cwd: box.path('src') }), goal(GOAL))).toBe('RUN_SMALL_MODEL');
  expect(await agent.actionAfter(event('conversation', { cwd: box.cwd }), goal(GOAL))).toBe('REUSE_EXPERIENCE');
  box.write('tést one.js', 'changed');
  expect(await agent.actionAfter(goal(GOAL))).toBe('RUN_SMALL_MODEL');
});

test('a repository with no experience never asks the store', async () => {
  const [empty, solved] = [sandbox(), await solvedBefore()];
  for (const box of [empty, { ...solved, cwd: empty.cwd }]) {
    const agent = await openAgent(box);
    agent.emit(goal(GOAL));
    expect([agent.run.counting(), agent.methods.includes('recall')]).toEqual([undefined, false]);
  }
});

test('a store that fails or hangs costs only the offer', async () => {
  const recall = vi.fn().mockResolvedValueOnce({ error: 'disk trouble', busy: false });
  const agent = await openAgent(await solvedBefore(), recall.mockReturnValueOnce(new Promise(() => undefined)));
  expect([await agent.actionAfter(goal(GOAL)), await agent.actionAfter(goal(GOAL))]).toEqual(
    Array(2).fill('RUN_SMALL_MODEL'),
  );
  expect(agent.run.summary().warnings).toEqual(['disk trouble; the agent goes on without experience']);
});

test('an agent under the proxy fetches and applies the patch, unless reuse is off', async () => {
  const box = await solvedBefore();
  // A busy machine may start the store's thread too late for the first goal.
  const script = `
    import { execFileSync } from 'node:child_process';
    import { createClient } from '${pathToFileURL(join(ROOT, 'dist/client.js'))}';
    const aac = createClient({ timeoutMs: 60000 });
    aac.emit({ type: 'hello', models: [{ id: 's' }] });
    console.error('unknown:', await aac.fetch('nothing'));
    for (let tries = 0; tries < 30; tries++) {
      aac.emit({ type: 'goal', text: '${GOAL}' });
      const { action, resource } = await aac.decide();
      if (action !== 'REUSE_EXPERIENCE') continue;
      execFileSync('git', ['apply'], { input: (await aac.fetch(resource)).patch });
      aac.emit({ type: 'outcome', ok: true });
      break;
    }
    aac.emit({ type: 'end', ok: true });`;
  const proxy = (...flags: string[]) =>
    box.proxy(['--bridge', 'native', ...flags, '--', process.execPath, '--input-type=module', '-e', script]);
  expect((await proxy('--no-reuse')).summary.decisions.by_action).toEqual({ RUN_SMALL_MODEL: 30 });
  const { stderr, summary } = await proxy();
  expect(stderr).toContain('unknown: undefined');
  expect([box.read('src/sum.js'), box.stored().uses]).toEqual([FIXED, 1]);
  expect(summary.decisions.by_action.REUSE_EXPERIENCE).toBe(1);
  const replayed = createState();
  const actions = [...eventsOf(box.db, findRun(box.db, summary.run))].map(
    (logged) => advance(replayed, logged, rulePolicy).made?.decision.action,
  );
  expect(actions.filter(Boolean).at(-1)).toBe('REUSE_EXPERIENCE');
});
