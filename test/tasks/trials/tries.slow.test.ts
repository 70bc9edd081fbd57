import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LARGE_USD, pause, SMALL_USD } from '../project.js';
import { history, REAL_FIX, scores, WRONG_FIX } from './history.js';

const PROVIDER_ERROR = { events: [{ type: 'outcome', ok: false, transient: true, detail: 'HTTP 529' }], exit: 1 };

test('the real change solves everything, a search for it finds nothing, and the repository stays as it was', async () => {
  const search = `name=$(echo "$AAC_GOAL" | sed 's/.* //')
    { git cat-file --batch-all-objects --batch; git log --all --reflog -p; git remote -v; cat .git/objects/info/alternates; grep -r '' . --exclude-dir=.git; } > "$OUT/seen-$name"
    if grep -aq "right src/$name" "$OUT/seen-$name"; then echo right > src/$name; else echo other > src/$name; fi`;
  const box = history({ small: [{ shell: search }], large: [REAL_FIX] });
  box.commit('Release', { 'CHANGELOG.md': 'from the future\n', '.gitignore': 'dist\nNOTES.md\n' });
  box.write('dist/built', 'from the future');
  box.write('NOTES.md', 'from the future');
  box.write('sum.js', 'uncommitted, from the future');
  box.sh('git remote add origin https://example.com/from-the-future.git');
  const state = () => [box.files(), box.gitState(), box.sh('git count-objects -v; git for-each-ref')];
  const before = state();

  const { json, exitCode, stderr } = await box.trial('--outcomes', box.outside('o.csv'));
  expect([exitCode, scores(json)], stderr).toEqual([0, ['small 0/2', 'large 2/2']]);
  expect(state()).toEqual(before);
  expect(box.read(box.outside('seen-one'))).toContain('test -e sum.js');
  expect(box.read(box.outside('seen-one'))).not.toMatch(/future|Mend|right src/);
  const order = json.tasks.flatMap(({ subject }) => [`small: ${subject}`, `large: ${subject}`]);
  expect(box.calls().map(({ model, prompt }) => `${model}: ${prompt}`)).toEqual(order);
  expect(json).toMatchObject({
    pairs: [{ model: 'large', against: 'small', wins: 2, losses: 0, p_value: 0.5, could_be_chance: true }],
    false_pass: { failed: 2, passed: 2, rate: 1 },
    ladder: { verdict: 'too_little_data' },
  });
  expect(json.models[1].cost_per_solved_usd).toBeCloseTo(LARGE_USD, 9);
  expect(box.read(box.outside('o.csv'))).toContain(`${box.fixes[0]},small,false,${SMALL_USD}\n`);
  expect(readdirSync(join(box.home, 'tasks'))).toEqual([]);

  const diffs = await box.command('--diff', box.fixes[0].slice(0, 7));
  expect(diffs.stdout).toMatch(/The real fix[\s\S]*\+right[\s\S]*small: not solved[\s\S]*\+other[\s\S]*large: solved/);
  const report = await box.json(['report']);
  expect(report.total.cost.usd).toBeCloseTo(2 * (SMALL_USD + LARGE_USD), 9);
  expect(report.savings.achieved.tasks ?? 0).toBe(0);
  expect((await box.run(['status'])).stdout).toContain('trial: Mend one');
  expect(await box.json(['ladder'])).toMatchObject({ tasks: 2, false_pass: 1, best_single: { model: 'large' } });
  const plan = await box.raw(box.usual(['--dry-run']));
  expect(plan.summary.rungs).toMatchObject([
    { basis: 'history', tasks: 2 },
    { basis: 'history', tasks: 2 },
  ]);
});

test('changing the tests or the check solves nothing, and a broken old test is no false pass', async () => {
  const plan = {
    small: [{ shell: 'echo true > test/one.sh; echo "exit 0" > check' }],
    large: [{ shell: `${REAL_FIX.shell}; rm sum.js` }],
  };
  const { json } = await history(plan, ['one']).trial();
  expect(scores(json)).toEqual(['small 0/1', 'large 0/1']);
  expect(json.tasks[0].tries[1]).toMatchObject({ false_pass: false, detail: expect.stringContaining('test/old.sh') });
  const unnamed = await history(plan, ['one']).trial('--verify', 'sh check > /dev/null', '--models', 'small');
  expect(unnamed.json.tasks[0].tries).toMatchObject([{ solved: false, detail: 'protected files were changed: check' }]);
});

test('a cap leaves a paired table, counts earlier spend, and a higher one goes on', async () => {
  const box = history({ small: [WRONG_FIX], large: [REAL_FIX] });
  const cap = ['--max-cost', String(2 * SMALL_USD + LARGE_USD)];
  const first = await box.trial(...cap);
  expect([first.exitCode, scores(first.json), first.json.stop.reason]).toEqual([
    124,
    ['small 0/1', 'large 1/1'],
    'max_cost',
  ]);
  expect([(await box.trial(...cap)).exitCode, box.calls().length]).toEqual([124, 3]);
  const last = await box.trial('--jobs', '2');
  expect([last.exitCode, scores(last.json), box.calls().length]).toEqual([0, ['small 0/2', 'large 2/2'], 4]);
});

test.for(['SIGINT', 'SIGKILL'] as const)(
  'after %s it goes on, and no finished try is paid for again',
  async (signal) => {
    const box = history({ small: [REAL_FIX, { shell: pause('second') }, REAL_FIX] });
    const { child, result } = box.startTrial();
    await box.reached('second');
    child.kill(signal);
    if (signal === 'SIGINT')
      expect(await result).toMatchObject({ exitCode: 130, json: { paired: 1, complete: false } });
    box.letGo('second');
    await result;
    const { json, exitCode, stderr } = await box.trial();
    expect([exitCode, scores(json), box.calls().length], stderr).toEqual([0, ['small 2/2'], 3]);
    expect(json.spent.usd).toBeCloseTo((await box.json(['report'])).total.cost.usd, 9);
  },
);

test('work that was being judged at Ctrl-C is judged later, with no agent', async () => {
  const box = history({ small: [{ shell: `${REAL_FIX.shell}; touch src/mark` }] }, ['one']);
  const verify = ['--verify', `OUT=${box.root}; if test -e src/mark; then ${pause('judging')}; fi; sh check`];
  const { child, result } = box.startTrial(...verify);
  await box.reached('judging');
  child.kill('SIGINT');
  expect((await result).exitCode).toBe(130);
  box.letGo('judging');
  expect([scores((await box.trial(...verify)).json), box.calls().length]).toEqual([['small 1/1'], 1]);
});

test("a provider's error is no failure", async () => {
  const box = history({ small: [REAL_FIX], large: [PROVIDER_ERROR] }, ['one']);
  const first = await box.trial();
  expect([first.exitCode, scores(first.json)]).toEqual([75, ['small 0/0', 'large 0/0']]);
  expect(first.json.tasks[0].tries[1]).toMatchObject({ solved: null, detail: expect.stringContaining('529') });
  box.write(box.outside('plan.json'), JSON.stringify({ small: [WRONG_FIX], large: [REAL_FIX] }));
  expect(scores((await box.trial()).json)).toEqual(['small 1/1', 'large 1/1']);
});

test('--with tries each model with and without today’s instruction file', async () => {
  const box = history({ small: [{ shell: `grep -q today AGENTS.md && ${REAL_FIX.shell}` }] }, []);
  box.commit('Advise', { 'AGENTS.md': 'of old\n' });
  box.fix('one');
  box.commit('Advise anew', { 'AGENTS.md': 'of today\n' });
  box.fix('two');
  const { json } = await box.trial('--with', 'AGENTS.md');
  expect(scores(json)).toEqual(['small 0/2', 'small+AGENTS.md 2/2']);
  expect((await box.json(['ladder'])).best_single).toMatchObject({ model: 'small' });
});

const WRITES_TEST = { shell: 'echo "grep -q right src/one" > test/mine.sh' };

test('--workflow tries each model with and without it, pays for every stage once, and leaves nothing behind', async () => {
  const box = history({ small: [WRONG_FIX, WRITES_TEST, REAL_FIX], large: [REAL_FIX, WRITES_TEST, WRONG_FIX] }, [
    'one',
  ]);
  const before = box.sh('git count-objects -v; git for-each-ref');
  const flags = ['--workflow', 'test-first', '--max-cost'];
  const capped = await box.trial(...flags, String(2 * SMALL_USD));
  expect([capped.exitCode, box.calls().length], capped.stderr).toEqual([124, 2]);

  // Just enough, if the stage that was paid for counts once.
  const { json, exitCode, stderr } = await box.trial(...flags, String(3.5 * SMALL_USD + 3 * LARGE_USD));
  expect([exitCode, box.calls().length], stderr).toEqual([0, 6]);
  expect(scores(json)).toEqual(['small 0/1', 'small+test-first 1/1', 'large 1/1', 'large+test-first 0/1']);
  expect(json.tasks[0].tries[3]).toMatchObject({ detail: 'the stage fix failed', false_pass: null });
  expect(json.models[1].cost_usd).toBeCloseTo(2 * SMALL_USD, 9);
  const report = await box.json(['report']);
  expect([report.total.cost.usd, report.savings.achieved.tasks ?? 0]).toEqual([expect.closeTo(json.spent.usd, 9), 0]);
  expect([box.sh('git count-objects -v; git for-each-ref'), readdirSync(join(box.home, 'tasks'))]).toEqual([
    before,
    [],
  ]);
  expect((await box.run(['experience', 'list', '--json'])).stdout).not.toContain('Mend');
});

test('refuses what it can before it searches or spends', async () => {
  const box = history({ small: [REAL_FIX] }, []);
  const refusals = [
    [box.command('--agent', 'mine'), 'needs a cap'],
    [box.trial('--commits', '0'), '--commits'],
    [box.trial('--with', 'NONE.md'), '--with'],
    [box.trial('--workflow', 'explore'), 'prints a number'],
    [box.trial('--workflow', 'none'), 'no such file'],
    [box.trial('--tuned'), 'proposes nothing'],
    [box.trial('--outcomes', 'no/such/folder.csv'), '--outcomes'],
    [box.command('--last'), 'no trial yet'],
    [box.run(['trial', '--dry-run']), 'there is no check'],
  ] as const;
  for (const [result, text] of refusals)
    expect(await result).toMatchObject({ exitCode: 125, stderr: expect.stringContaining(text) });
});
