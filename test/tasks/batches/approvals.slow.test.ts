import { expect, test } from 'vitest';
import { AAC } from '../../support/aac.js';
import { pause } from '../project.js';
import { graphProject, obeys, stage, states, writes } from './stages.js';

test('with no terminal, all that does not depend on an approval is finished, and nothing is paid for twice', async () => {
  const p = graphProject();
  const first = await p.graph([writes('a', [], { approve: true }), writes('b', ['a']), writes('c')]);
  const id = first.summary.run.slice(0, 8);
  expect([first.exitCode, states(first.summary)]).toEqual([75, { a: 'waiting', b: 'not_started', c: 'passed' }]);
  expect(first.stderr).toMatch(new RegExp(`\\+a\\n.*aac approve ${id}.*aac run --resume ${id}`, 's'));
  expect((await p.run(['status'])).stdout).toContain(`Waiting for approval: a of ${id}`);
  expect([(await p.resume()).exitCode, p.calls().length]).toEqual([75, 2]);

  const [{ digest }] = (await p.json(['status'])).waiting;
  expect((await p.run(['approve', id, '--digest', 'other'])).exitCode).toBe(125);
  expect((await p.run(['approve', 'last', '--digest', digest])).exitCode).toBe(0);
  expect((await p.run(['approve', id])).stderr).toContain('nothing in');
  const { exitCode, summary } = await p.raw(['--resume', id]);
  expect([exitCode, p.calls().length]).toEqual([0, 3]);
  expect(summary.tasks[0].approvals).toMatchObject([{ digest, decision: 'approved' }]);
  expect((await p.run(['explain', id])).stdout).toContain(`(digest ${digest})`);
});

test('a rejection goes back as a repair note, and the new work needs an approval of its own', async () => {
  const p = graphProject({ small: [obeys('echo better > a')] });
  await p.graph([writes('a', [], { approve: true }), writes('b', [], { approve: true })], ['--repairs', '0']);
  expect(await p.run(['approve', 'last'])).toMatchObject({
    exitCode: 125,
    stderr: expect.stringContaining('They are a, b'),
  });
  expect((await p.run(['approve', 'last', 'a', '--reject', 'Say It Better'])).exitCode).toBe(0);
  const { exitCode, summary, stderr } = await p.resume();
  expect(p.calls().slice(2)).toMatchObject([{ resumed: 'small-0', prompt: expect.stringContaining('Say It Better') }]);
  expect([exitCode, stderr]).toEqual([75, expect.stringContaining('+better')]);
  const [rejected, asked] = summary.tasks[0].approvals;
  expect([rejected.decision, asked.decision, asked.digest === rejected.digest]).toEqual(['rejected', undefined, false]);
});

test('an agent inside the run cannot approve, even with its environment cleared', async () => {
  const p = graphProject();
  const approve = `${process.execPath} ${AAC} approve last`;
  const tries = `{ ${approve}; cd "$OUT/project"; env -i AAC_HOME=${p.home} ${approve}; } 2> "$OUT/said"`;
  const { summary } = await p.graph([
    writes('a', [], { approve: true }),
    writes('b', [], { goal: `do: touch b; ${tries}` }),
  ]);
  expect(p.read(p.outside('said'))).toMatch(/only a person can approve.*is still at work/s);
  expect(states(summary)).toEqual({ a: 'waiting', b: 'passed' });
});

test('a command asks beforehand, and a rejected one never runs', async () => {
  const p = graphProject();
  const command = (id: string) => ({ id, run: `echo ${id} >> "$OUT/ran"`, approve: true });
  p.write(p.outside('ran'), '');
  expect([(await p.graph([command('yes'), command('no')])).exitCode, p.read(p.outside('ran'))]).toEqual([75, '']);
  await p.run(['approve', 'last', 'no', '--reject', 'Not today']);
  await p.run(['approve', 'last']);
  const { exitCode, summary } = await p.resume();
  expect([exitCode, p.read(p.outside('ran'))]).toEqual([1, 'yes\n']);
  expect(stage(summary, 'no').detail).toContain('Not today');
});

test.each(['SIGKILL', 'SIGINT'] as const)(
  'a command that %s cut off is not repeated without asking',
  async (signal) => {
    const p = graphProject();
    const { child, result } = p.startRaw(p.flagsFor([{ id: 'deploy', run: `echo x >> "$OUT/ran"; ${pause('held')}` }]));
    await p.reached('held');
    child.kill(signal);
    await result;
    p.letGo('held');
    const asked = await p.resume();
    expect([asked.exitCode, p.read(p.outside('ran'))]).toEqual([75, 'x\n']);
    expect(asked.stderr).toContain('It was started before');
    await p.run(['approve', 'last']);
    expect([(await p.resume()).exitCode, p.read(p.outside('ran'))]).toEqual([0, 'x\nx\n']);
  },
);
