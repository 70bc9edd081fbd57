import { expect, test } from 'vitest';
import { openForReading } from '../../src/store/database.js';
import { until } from '../support/aac.js';
import { BROKEN, CHECK, FIX, FIXED, LARGE_USD, pause, project, SMALL_USD, WRONG } from './project.js';
import { killedAt } from './workspaces/checkout.js';

type Project = ReturnType<typeof project>;

/** A task that can be held at each of its stages. The large model's work takes two turns if it is held in between. */
function stagedTask(stage: string) {
  const holdAt = (name: string) => (name === stage ? pause('held') : ':');
  const p = project({
    small: [{ shell: WRONG.shell }],
    large: [{ shell: `echo half > half; ${holdAt('mid-work')}; ${FIX.shell}; ${holdAt('end of work')}` }, FIX],
  });
  p.sh('echo stashed >> sum.js; git stash -q; echo staged > staged; git add staged');
  const verify = `case "$(cat sum.js)" in *'a - b'*) ${holdAt('first check')};; *'a * b'*) ${holdAt('failing check')};;
    *) ${holdAt('passing check')};; esac; ${CHECK}`;
  const flags = [
    '--repairs',
    '0',
    '--verify',
    verify,
    '--setup',
    holdAt('set-up'),
    ...(stage === 'approval' ? ['--approve'] : []),
  ];
  const started = p.startTask(flags, { input: null });
  const held = async () => {
    await (stage === 'approval' ? until(() => started.soFar().stderr.includes('Apply it?')) : p.reached('held'));
    await until(
      () =>
        recordedUsd(p) > p.calls().reduce((sum, { model }) => sum + (model === 'small' ? SMALL_USD : LARGE_USD), -1e-9),
    );
  };
  return { p, started, held };
}

function recordedUsd(p: Project): number {
  const db = openForReading(p.home);
  const usd = db.prepare('SELECT total(usd) FROM usage').pluck().get() as number;
  db.close();
  return usd;
}

test.each([
  ['set-up', 'SIGKILL', 1],
  ['first check', 'SIGKILL', 1],
  ['failing check', 'SIGKILL', 1],
  ['mid-work', 'SIGKILL', 2],
  ['end of work', 'SIGKILL', 1],
  ['passing check', 'SIGKILL', 1],
  ['approval', 'SIGKILL', 1],
  ['first check', 'SIGINT', 1],
  ['mid-work', 'SIGINT', 2],
  ['passing check', 'SIGTERM', 1],
] as const)('loses nothing and pays nothing twice after the %s is ended by %s', async (stage, signal, largeCalls) => {
  const { p, started, held } = stagedTask(stage);
  const [files, git] = [p.files(), p.gitState()];
  await held();
  started.child.kill(signal);
  const ended = await started.result;
  expect(ended.exitCode).toBe({ SIGKILL: null, SIGINT: 130, SIGTERM: 143 }[signal]);
  expect(p.files()).toEqual(files);
  if (signal !== 'SIGKILL')
    expect(ended.summary).toMatchObject({ status: 'interrupted', resume_command: expect.any(String) });

  // An agent's shell may outlive the kill for a moment, and must not get to finish its work.
  if (!stage.includes('work')) p.letGo('held');
  const id = /task (\w{8})/.exec(ended.stderr)?.[1] ?? '';
  const { exitCode, summary, stderr } = await p.raw(['--resume', id], { input: 'y\n', cwd: p.root });
  expect(exitCode, stderr).toBe(0);
  expect(p.files()).toEqual({ ...files, 'sum.js': `644 ${FIXED}`, half: '644 half\n' });
  expect(p.gitState()).toEqual(git);
  expect(p.calls().map(({ model, resumed }) => resumed ?? model)).toEqual(
    ['small', 'large', 'large-0'].slice(0, 1 + largeCalls),
  );
  expect(summary.cost.usd).toBeCloseTo(SMALL_USD + largeCalls * LARGE_USD, 9);
  expect(recordedUsd(p)).toBeCloseTo(summary.cost.usd, 9);
});

test('finishes applying a result after a kill in the middle of it', async () => {
  const p = project({ small: [{ shell: `${FIX.shell}; echo new > a; echo new > z` }] });
  expect((await p.task([], { env: killedAt(2, p.cwd) })).exitCode).toBeNull();
  expect([p.read('a'), p.read('sum.js')]).toEqual(['new\n', BROKEN]);
  expect(await p.raw(['--resume', 'last'])).toMatchObject({ exitCode: 0, summary: { applied: true } });
  expect([p.files(), p.calls().length]).toEqual([{ 'sum.js': `644 ${FIXED}`, a: '644 new\n', z: '644 new\n' }, 1]);
});

test('lists and cleans a dead task’s worktrees without losing its work, and leaves a live one alone', async () => {
  const { p, started, held } = stagedTask('mid-work');
  await held();
  const [{ task, status, worktrees }] = (await p.json(['worktrees', 'list'])).tasks;
  expect([status, worktrees.includes(p.calls()[1].cwd)]).toEqual(['running', true]);
  expect((await p.json(['worktrees', 'clean'])).removed).toEqual([]);
  expect(await p.raw(['--resume', task])).toMatchObject({
    exitCode: 125,
    stderr: expect.stringContaining('still running'),
  });

  started.child.kill('SIGKILL');
  await started.result;
  expect((await p.json(['worktrees', 'clean'])).removed).toEqual(worktrees);
  expect(p.sh('git gc -q --prune=now; git worktree list').trim().split('\n')).toHaveLength(1);
  expect((await p.raw(['--resume', task])).summary.changed_files).toEqual(['half', 'sum.js']);
  expect((await p.json(['worktrees', 'list'])).tasks).toEqual([]);
  expect(await p.raw(['--resume', task])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('already over'),
  });
});

test('`aac stop` ends the agent and the task, and --forget then drops all of it', async () => {
  const { p, started, held } = stagedTask('mid-work');
  await held();
  const [{ task }] = (await p.json(['worktrees', 'list'])).tasks;
  await p.run(['stop', task]);
  expect(await started.result).toMatchObject({ exitCode: 124, summary: { stop_reason: 'user' } });
  expect((await p.json(['worktrees', 'clean', '--forget'])).forgotten).toEqual([task]);
  expect(p.sh('git for-each-ref refs/aac')).toBe('');
  expect((await p.raw(['--resume', task])).exitCode).toBe(125);
});

test('does not resume in place over what the user has done since', async () => {
  const p = project({ small: [WRONG, FIX] }, { git: false });
  expect((await p.task(['--in-place', '--max-attempts', '1'])).exitCode).toBe(124);
  p.write('notes', 'mine');
  expect(await p.raw(['--resume', 'last', '--max-attempts', '5'])).toMatchObject({
    exitCode: 125,
    stderr: expect.stringContaining('has changed since'),
  });
  p.sh('rm notes');
  expect(await p.raw(['--resume', 'last', '--max-attempts', '5'])).toMatchObject({
    exitCode: 0,
    summary: { verdicts: ['FAIL', 'PASS'] },
  });
});

test('solves the task when the store is broken', async () => {
  const p = project({ small: [FIX] });
  p.write(`${p.home}/aac.db`, 'not a database, and long enough to be looked at as one'.repeat(99));
  expect(await p.task()).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('warning: cannot open the store'),
  });
});
