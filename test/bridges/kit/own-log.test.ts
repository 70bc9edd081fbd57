import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { observe } from '../../../bridges/claude/observe.js';
import { type Step, transcript } from '../../history/import/transcript.js';
import { ndjson, sandbox, until } from '../../support/aac.js';
import { eventLog } from '../claude/scripted.js';

function project() {
  const { root, cwd } = sandbox();
  const folder = join(root, '.claude/projects', cwd.replace(/[^a-z\d]/gi, '-'));
  return {
    /** Appends a turn to a transcript, `after` some milliseconds from now. */
    turn(name: string, prompt: string, step: Step, { after = 0, total = [], ...options } = {}) {
      const log = transcript(name.split('/')[0], { start: Date.now() + after, cwd, ...options });
      const lines = [...log.prompt(prompt), ...log.step(step), ...(total.length ? log.total(...total) : [])];
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      appendFileSync(join(folder, `${name}.jsonl`), ndjson(...lines));
    },
    start(...args: string[]) {
      const { emit, all } = eventLog();
      const session = observe({ command: ['claude', '-p', ...args], cwd, env: { HOME: root }, emit, warn() {} });
      const usage = () => all('usage').filter(({ provisional }) => !provisional);
      const finish = async () => (await session.exited?.({ code: 0 })) ?? usage();
      return { session, usage, finish };
    },
  };
}

test('takes the log with its own prompt and folder, and the logs of its sub-agents at any depth', async () => {
  const { start, turn } = project();
  const { finish } = start('Fix');
  turn('a', 'Fix more', { id: 'other-prompt', input: 1 });
  turn('b', 'Fix', { id: 'other-folder', input: 1 }, { cwd: '/elsewhere' });
  turn('c', 'Fix', { id: 'older', input: 1 }, { after: -60_000 });
  turn('d', 'Fix\nwhat came on stdin', { id: 'own', input: 1 });
  turn('d/subagents/workflows/w/agent-1', 'Look', { id: 'worker', input: 1 }, { agentId: '1' });
  turn('a/subagents/agent-2', 'Fix', { id: 'other-worker', input: 1 }, { agentId: '2' });
  expect(await finish()).toMatchObject([{ request: 'own' }, { request: 'worker' }]);
});

test("a resumed run has only its own requests, and its own share of the session's total", async () => {
  const { start, turn } = project();
  turn('a', 'Go on', { id: 'earlier', input: 100 }, { after: -60_000, total: [100, 0, 1] });
  const { finish } = start('Go on', '--continue');
  turn('a', 'Go on', { id: 'own', input: 20 }, { total: [120, 0, 1.25] });
  expect(await finish()).toMatchObject([{ request: 'own' }, { scope: 'run', input: 20, cost_usd: 0.25 }]);
});

test('two runs with one prompt in one folder take a log each, while they run', async () => {
  const { start, turn } = project();
  const runs = [start('Fix'), start('Fix')];
  for (const id of ['a', 'b']) turn(id, 'Fix', { id, input: 1 });
  for (const { session } of runs) session.started?.();
  await until(() => runs.every(({ usage }) => usage().length > 0));
  const usages = await Promise.all(runs.map(({ finish }) => finish()));
  expect(usages).toMatchObject([[{ request: 'a' }], [{ request: 'b' }]]);
});
