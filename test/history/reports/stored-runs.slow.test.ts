import { expect, test } from 'vitest';
import { fixture, ndjson, parseLines, sandbox } from '../../support/aac.js';
import { call, decide, end, goal, hello, outcome, times, usage } from '../../support/native.js';
import { FIX, project, WRONG } from '../../tasks/project.js';

const ALWAYS_LARGE = `export default { name: 'mine', decide: () => ({ action: 'RUN_LARGE_MODEL', resource: 'l', reason: 'habit' }) };`;
const ESCALATION = ndjson(
  hello(),
  goal('Fix it'),
  ...[decide({ id: 1 }), usage({ model: 's', input: 10, cost_usd: 1 }), ...call('npm test', { ok: false })],
  outcome(false),
  ...[
    decide({ id: 2 }),
    usage({ model: 'l', input: 10, cost_usd: 2 }),
    { aac: 1, type: 'receipt', decision: 2, status: 'applied' },
  ],
  decide({ id: 3 }),
  end(),
);

test('explains what the policy saw, what it passed over, and the receipt', async () => {
  const box = sandbox();
  await box.proxy([], { input: ESCALATION });
  expect((await box.json(['explain', 'last'])).decisions[1]).toMatchObject({
    resource: 'l',
    receipt: 'applied',
    spent_usd: 1,
    situation: { rung: 's', failure: { kind: 'real' } },
    alternatives: [
      { resource: 's', lost_because: 'already_tried' },
      { resource: 'l', chosen: true },
      { resource: 'f', lost_because: 'costs_more' },
    ],
  });
  expect((await box.run(['explain', 'last'])).stdout).toMatch(/#2 .*RUN_LARGE_MODEL l[\s\S]*after bash npm test/);
});

test('replays a stored run to the same decisions, and shows where other settings or another policy differ', async () => {
  const box = sandbox();
  const { summary } = await box.proxy([], { input: ESCALATION });
  const differences = async (...flags: string[]) =>
    (await box.json(['replay', summary.run.slice(0, 8), ...flags])).differences;
  box.write('aac.yaml', 'controller: {max_escalations: 0}');
  expect(await differences()).toEqual([]);
  expect((await differences('--current-settings'))[0]).toMatchObject({ recorded: { id: 2, resource: 'l' } });
  expect(await differences('--max-cost', '2')).toMatchObject([{ spent_usd: 3, replayed: { action: 'STOP' } }]);
  const text = await box.run(['replay', 'last', '--policy', box.write('mine.mjs', ALWAYS_LARGE)]);
  expect(text.stdout).toMatch(/RUN_SMALL_MODEL s.*RUN_LARGE_MODEL l: habit/);
  expect((await box.json(['status'])).runs).toHaveLength(1);
});

test.each([
  ['an escalation', [], ESCALATION],
  ['a stop at a limit', ['--max-steps', '3'], ndjson(...times(6, (n) => [usage({ input: 1 }), ...call(`ls ${n}`)]))],
  ['a recorded loop', ['--models', 'haiku,opus', '--', 'cat', fixture('claude/loop.ndjson')], ''],
])('the export of %s replays to the same decisions elsewhere', async (_, flags, input) => {
  const [box, elsewhere] = [sandbox(), sandbox()];
  const { summary } = await box.proxy(flags, { input });
  const { stdout } = await box.run(['export', 'last']);
  expect(parseLines(stdout).every(({ aac }) => aac === 1)).toBe(true);
  const { status, tokens, cost, decisions, steps } = summary;
  // As Windows PowerShell saves what is redirected.
  const file = elsewhere.write('run.ndjson', Buffer.from(`\ufeff${stdout.replaceAll('\n', '\r\n')}`, 'utf16le'));
  expect(await elsewhere.json(['replay', file])).toMatchObject({
    ...{ status, tokens, cost, decisions, steps },
    compared: decisions.total,
    differences: [],
  });
});

test('refuses a damaged export, and a name that is neither a file nor a run', async () => {
  const box = sandbox();
  const header = { aac: 1, type: 'export', version: 1 };
  const damaged = await box.run(['replay', '-'], {
    input: ndjson(header, { aac: 1, type: 'usage', ts: 1, input: 'x' }),
  });
  expect(damaged).toMatchObject({ exitCode: 125, stderr: expect.stringContaining('line 2 is not an event') });
  expect((await box.run(['replay', 'abc'])).stderr).toMatch(/no such file, and there is no run abc/);
});

test('a task and its attempts replay as they ran, and its failed attempts are waste', async () => {
  const box = project({ small: [WRONG], large: [FIX] });
  await box.task([]);
  const { runs } = await box.json(['status']);
  expect(runs.length).toBeGreaterThan(2);
  const { stdout } = await box.run(['replay', '--json', ...runs.map(({ run }) => run)]);
  expect(parseLines(stdout).map(({ differences }) => differences)).toEqual(runs.map(() => []));
  const report = await box.json(['report', '--by', 'model']);
  const small = report.rows.find(({ key }) => key === 'small');
  expect(report.waste).toMatchObject([{ kind: 'failed_attempt', usd: small.cost.usd }]);
});
