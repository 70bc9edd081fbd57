import { expect, test } from 'vitest';
import { summarySchema } from '../../protocol/summary.js';
import { advance } from '../../src/controller/advance.js';
import { rulePolicy } from '../../src/controller/rules/rule-policy.js';
import { createState } from '../../src/controller/state.js';
import { openForReading } from '../../src/store/database.js';
import { eventsOf, findRun, listDecisions } from '../../src/store/run-queries.js';
import { listTasks, rungOutcomes } from '../../src/store/task-records/queries.js';
import { TASKS_SCHEMA } from '../../src/store/task-records/schema.js';
import { BROKEN, FIX, FIXED, GOAL, LARGE_USD, NOTHING, project, SMALL_USD, steps, WRONG } from './project.js';

const outage = { steps: 0, exit: 1, events: [{ type: 'outcome', ok: false, transient: true, detail: '429' }] };

test('stops at the cheapest rung that passes, and shows the saving as an estimate', async () => {
  const p = project({ small: [FIX], large: [FIX] });
  const { exitCode, summary, stderr } = await p.task(['--summary', p.outside('summary.json'), '--', '--flag']);
  expect(exitCode, stderr).toBe(0);
  expect(p.read('sum.js')).toBe(FIXED);
  expect(p.sh('git status --short; git branch --list "aac*"')).toBe(' M sum.js\n');
  expect(p.calls()).toMatchObject([{ model: 'small', prompt: GOAL, args: ['--flag', GOAL] }]);
  expect(summarySchema.parse(summary)).toMatchObject({ status: 'completed', steps: 1, cost: { usd: SMALL_USD } });
  expect(summary).toMatchObject({
    result: 'verified',
    rung: 'small',
    applied: true,
    baseline: 'FAIL',
    verdicts: ['PASS'],
  });
  expect(summary.savings.net_usd).toBeCloseTo(LARGE_USD - SMALL_USD, 9);
  expect(stderr).toContain('large alone would cost an estimated $0.015: an estimated saving of $0.0135');
  expect(JSON.parse(p.read(p.outside('summary.json')))).toEqual(summary);
});

test('repairs in the same conversation, then starts the next rung clean with a note, and shows the loss', async () => {
  const p = project({ small: [WRONG], large: [{ shell: `cp sum.js "$OUT/seen"; ${FIX.shell}` }] });
  const { exitCode, summary, stderr } = await p.task(['--verify', 'echo 6 is not 5; grep -q "a + b" sum.js']);
  expect(exitCode, stderr).toBe(0);
  expect(steps(summary)).toEqual(['small fresh FAIL', 'small repair FAIL', 'large fresh PASS']);
  const [first, repair, large] = p.calls();
  expect(repair).toMatchObject({ resumed: 'small-0', cwd: first.cwd, prompt: expect.stringContaining('\n6 is not 5') });
  expect(large.resumed).toBeUndefined();
  expect(large.prompt).toMatch(/^Fix the failing test\n\nAn earlier attempt did not pass.*a \* b/s);
  expect(p.read(p.outside('seen'))).toBe(BROKEN);
  expect(summary.tokens).toMatchObject({ input: 3000, output: 300, complete: true });
  expect(stderr).toContain('an estimated loss of $0.003');

  const db = openForReading(p.home, TASKS_SCHEMA);
  expect(db.prepare('SELECT total(usd) FROM usage').pluck().get()).toBeCloseTo(2 * SMALL_USD + LARGE_USD, 9);
  expect(rungOutcomes(db)).toMatchObject([
    { rung: 'small', verified: false, usd: 2 * SMALL_USD },
    { rung: 'large', verified: true, usd: LARGE_USD },
  ]);
  expect(listTasks(db)).toMatchObject([{ id: summary.run, status: 'verified', top_rung_usd: LARGE_USD }]);
  const run = findRun(db, summary.run);
  const stored = listDecisions(db, { run, limit: -1 });
  expect(stored.map(({ action, receipt }) => `${action} ${receipt}`)).toEqual([
    'RUN_SMALL_MODEL applied',
    'NUDGE applied',
    'RUN_LARGE_MODEL applied',
  ]);
  const state = createState();
  const replayed = [...eventsOf(db, run)].flatMap((event) => advance(state, event, rulePolicy).made?.decision ?? []);
  expect(stored).toMatchObject(JSON.parse(JSON.stringify(replayed)));
});

test('keeps repairing only while the work and the failure change', async () => {
  const edit = (text: string) => ({ shell: `echo ${text} > sum.js` });
  const p = project({ small: [edit('one'), edit('two'), FIX, FIX] });
  const { summary } = await p.task(['--verify', 'cat sum.js; false', '--repairs', '5']);
  expect(summary.verdicts).toEqual(['FAIL', 'FAIL', 'FAIL']);
});

test('climbs a long ladder to its top', async () => {
  const p = project({ a: [NOTHING], b: [NOTHING], c: [NOTHING], d: [NOTHING], e: [FIX] });
  const { exitCode, summary } = await p.task(['--repairs', '0']);
  expect(exitCode).toBe(0);
  expect(p.calls().map(({ model }) => model)).toEqual(['a', 'b', 'c', 'd', 'e']);
  expect(summary).toMatchObject({ cost: { usd: null, basis: 'unknown' }, savings: { net_usd: null } });
});

test('exits 1 when no rung passes, with the files untouched and the best attempt on a branch', async () => {
  const p = project({ small: [WRONG], large: [NOTHING] });
  const before = [p.files(), p.gitState()];
  const { exitCode, summary, stderr } = await p.task();
  expect(exitCode).toBe(1);
  expect([p.files(), p.gitState()]).toEqual(before);
  expect(p.calls()).toHaveLength(4);
  expect(stderr).toContain(`the best attempt is on the branch ${summary.branch}`);
  expect(p.sh(`git show ${summary.branch}:sum.js`)).toContain('a * b');
});

test.each([
  ['starts high', "return { action: 'RUN_LARGE_MODEL', resource: 'large', reason: 'mine' }", ['large']],
  ['throws', "throw new Error('no')", ['small', 'large']],
])('follows a policy that %s as far as it can', async (_, body, models) => {
  const p = project({ small: [NOTHING], large: [FIX] });
  const policy = p.write(p.outside('policy.mjs'), `export default { name: 'mine', decide() { ${body}; } };`);
  expect((await p.task(['--policy', policy, '--repairs', '0'])).exitCode).toBe(0);
  expect(p.calls().map(({ model }) => model)).toEqual(models);
});

test('retries a provider’s error once, and gives up with 75 instead of climbing', async () => {
  const p = project({ small: [outage, outage, FIX], large: [FIX] });
  const { exitCode, summary } = await p.task();
  expect(exitCode).toBe(75);
  expect(steps(summary)).toEqual(['small fresh INCONCLUSIVE', 'small retry INCONCLUSIVE']);
  expect(rungOutcomes(openForReading(p.home, TASKS_SCHEMA))).toEqual([]);
  expect((await p.raw(['--resume', summary.run])).summary).toMatchObject({ result: 'verified', rung: 'small' });
});

test('gives up with 75 at a plan’s quota', async () => {
  const p = project({ small: [{ events: [{ type: 'quota', exhausted: true }] }], large: [FIX] });
  expect(await p.task()).toMatchObject({ exitCode: 75, summary: { stop_reason: 'quota', verdicts: ['INCONCLUSIVE'] } });
});

test('passes over a model that is unavailable, without counting it as failed', async () => {
  const gone = { ...outage, events: [{ type: 'outcome', ok: false, cause: 'model_unavailable' }] };
  const p = project({ small: [gone], large: [FIX] });
  expect(steps((await p.task()).summary)).toEqual(['small fresh INCONCLUSIVE', 'large fresh PASS']);
});

test('says so, and does not climb, when the agent may not edit', async () => {
  const denied = [
    { type: 'tool', id: 't', name: 'Edit', kind: 'edit' },
    { type: 'tool_result', id: 't', ok: false, denied: true },
  ];
  const p = project({ small: [{ events: denied }], large: [FIX] });
  const { exitCode, stderr } = await p.task();
  expect([exitCode, p.calls().length]).toEqual([125, 1]);
  expect(stderr).toContain('its permissions denied Edit');
});

test('does not climb when the agent fails before its first step, or is not there', async () => {
  const p = project({ small: [{ steps: 0, exit: 2 }], large: [FIX] });
  expect(await p.task()).toMatchObject({ exitCode: 125, summary: { verdicts: ['INCONCLUSIVE'] } });
  const absent = project({ small: [FIX] }, { settings: { agents: { mine: 'no-such-agent' } } });
  expect(await absent.task()).toMatchObject({ exitCode: 127, stderr: expect.stringContaining('command not found') });
});

test.each([
  ['--max-steps', '3', 'max_steps'],
  ['--max-tokens', '3300', 'max_tokens'],
  ['--max-cost', '0.0045', 'max_cost'],
])('holds %s across attempts, and a resume can raise it', async (flag, value, reason) => {
  const p = project({ small: [{ steps: 2 }], large: [FIX] });
  const { exitCode, summary } = await p.task([flag, value]);
  expect(exitCode).toBe(124);
  expect(summary).toMatchObject({
    status: 'stopped',
    stop_reason: reason,
    steps: 3,
    verdicts: ['FAIL', 'INCONCLUSIVE'],
  });
  expect(await p.raw(['--resume', 'last'])).toMatchObject({ exitCode: 124, summary: { steps: 3 } });
  expect(await p.raw(['--resume', 'last', flag, '100000'])).toMatchObject({ exitCode: 0, summary: { steps: 6 } });
});

test('bounds attempts and time', async () => {
  const p = project({ small: [NOTHING], large: [{ shell: 'sleep 600' }] });
  expect(await p.task(['--max-attempts', '2'])).toMatchObject({
    exitCode: 124,
    summary: { verdicts: ['FAIL', 'FAIL'] },
  });
  expect(await p.task(['--max-time', '3s'])).toMatchObject({ exitCode: 124, summary: { stop_reason: 'max_time' } });
});

test('hands a fresh conversation’s review to the attempt after repeated failure', async () => {
  const p = project({ small: [WRONG], large: [{ shell: 'echo x > stray', text: 'Add, do not multiply.' }, FIX] });
  const { summary } = await p.task(['--review']);
  expect(steps(summary)).toEqual(['small fresh FAIL', 'small repair FAIL', 'large review null', 'large fresh PASS']);
  expect(p.calls()[3].prompt).toContain('Add, do not multiply.');
  expect(Object.keys(p.files())).toEqual(['sum.js']);
});

test('shows a task as the sum of its attempts, and takes it for the last run', async () => {
  const p = project({ small: [WRONG], large: [FIX] });
  const { summary } = await p.task(['--repairs', '0']);
  const { total, run } = await p.json(['status', 'last']);
  expect(run).toBe(summary.run);
  expect(total).toMatchObject({ steps: 2, cost: { usd: SMALL_USD + LARGE_USD }, tokens: { complete: true } });
  expect((await p.run(['status'])).stdout).toMatch(/task +completed +2 +2\.2k +~\$0\.0165 +Fix the failing test/);
});
