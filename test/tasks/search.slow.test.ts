import { describe, expect, test } from 'vitest';
import { parseTaskList } from '../../src/tasks/batches/task-list.js';
import { until } from '../support/aac.js';
import { CHECK, FIX, FIXED, NOTHING, pause, project, SMALL_USD, steps, WRONG } from './project.js';

describe('--best-of', () => {
  const together = 'until [ "$(wc -l < "$OUT/calls.ndjson")" -ge 3 ]; do sleep 0.05; done';

  test('runs candidates side by side, takes the one that passes and cancels the rest', async () => {
    const p = project({ small: [WRONG, { shell: 'sleep 600' }, { shell: `${together}; ${FIX.shell}` }] });
    const { exitCode, summary } = await p.task(['--best-of', '3']);
    expect([exitCode, p.read('sum.js'), new Set(p.calls().map(({ cwd }) => cwd)).size]).toEqual([0, FIXED, 3]);
    expect(summary.verdicts.filter((verdict: string) => verdict === 'PASS')).toHaveLength(1);
    expect(summary.attempts).toContainEqual(expect.objectContaining({ verdict: 'INCONCLUSIVE', cause: 'cancelled' }));
  });

  test('among those that pass, takes the cheapest and then the smallest', async () => {
    const adding = (file: string, lines: number, input: number) => ({
      input,
      shell: `${FIX.shell}; seq ${lines} > ${file}`,
    });
    const p = project({ small: [adding('dear', 1, 2000), adding('long', 9, 1000), adding('best', 5, 1000)] });
    const { result, soFar } = p.startTask(['--best-of', '3', '--verify', `${CHECK} && { ${pause('checking')}; }`]);
    await until(() => soFar().stderr.match(/agent ended in/g)?.length === 3);
    p.letGo('checking');
    expect((await result).summary).toMatchObject({
      verdicts: ['PASS', 'PASS', 'PASS'],
      changed_files: ['best', 'sum.js'],
    });
  });

  test('repairs only the best candidate', async () => {
    const p = project({ small: [NOTHING, WRONG, FIX] });
    const { summary } = await p.task(['--best-of', '2']);
    expect(steps(summary)).toEqual(['small fresh FAIL', 'small fresh FAIL', 'small repair PASS']);
    expect(p.calls()[2].resumed).toBe('small-1');
  });

  test('holds one budget over all candidates while they work', async () => {
    const p = project({ small: [{ steps: 100, shell: `${together}; echo $$ >> progress` }] });
    const { exitCode, summary } = await p.task(['--best-of', '3', '--max-cost', String(10 * SMALL_USD)]);
    expect([exitCode, summary.stop_reason]).toEqual([124, 'max_cost']);
    // Each of the others may have one request under way.
    expect(summary.steps).toBeGreaterThanOrEqual(10);
    expect(summary.steps).toBeLessThanOrEqual(12);
  });
});

describe('--tasks', () => {
  const writesItsGoal = { shell: 'echo x > "$(echo "$AAC_GOAL" | head -1)"' };
  const batch = (p: ReturnType<typeof project>, goals: string[], flags: string[] = []) => {
    const lines = goals.map((goal) =>
      JSON.stringify({ id: goal, goal, verify: `test -e ${goal} && test ${goal} != hard` }),
    );
    return [
      '--tasks',
      p.write(p.outside('tasks.jsonl'), lines.join('\n')),
      '--agent',
      'mine',
      '--models',
      'small',
      '--repairs',
      '0',
      ...flags,
    ];
  };
  const results = (summary: { tasks: { summary?: { result: string } }[] }) =>
    summary.tasks.map((row) => row.summary?.result);

  test('gives each task a branch from one base, and prints a table', async () => {
    const p = project({ small: [writesItsGoal] });
    const files = p.files();
    const { exitCode, stdout, stderr } = await p.run(['run', ...batch(p, ['one', 'hard', 'two'], ['--jobs', '3'])]);
    expect([exitCode, p.files()], stderr).toEqual([1, files]);
    const rows = stdout
      .trim()
      .split('\n')
      .slice(1)
      .map((row) => /^(\w+) +(\w+) .*(aac\/\S+)/.exec(row)?.slice(1) ?? []);
    expect(rows.map(([name, result]) => `${name} ${result}`)).toEqual([
      'one verified',
      'hard exhausted',
      'two verified',
    ]);
    for (const [name, , branch] of rows) expect(p.sh(`git diff --name-only main ${branch}`)).toBe(`${name}\n`);
    expect(stderr).toContain('2 of 3 tasks verified');
  });

  test('stops at one total budget, and resumes from the same base', async () => {
    const p = project({ small: [writesItsGoal] });
    const { exitCode, summary } = await p.raw(batch(p, ['a', 'b', 'c'], ['--max-steps', '2']));
    expect([exitCode, results(summary)]).toEqual([124, ['verified', 'verified', undefined]]);
    p.sh('echo later > later; git add -A; git commit -qm later');
    const resumed = await p.raw(['--resume', summary.run, '--max-steps', '3']);
    expect([resumed.exitCode, resumed.summary.steps, p.calls().length]).toEqual([0, 3, 3]);
    expect(p.sh(`git log --format=%s ${resumed.summary.tasks[2].summary.branch}`)).toBe('c\ninit\n');
  });

  test('goes on after a kill without paying for finished tasks again', async () => {
    const p = project({ small: [writesItsGoal, { shell: pause('held') }, writesItsGoal] });
    const { child, result } = p.startRaw(batch(p, ['a', 'b']));
    await p.reached('held');
    child.kill('SIGKILL');
    await result;
    p.write(p.outside('plan.json'), JSON.stringify({ small: [{ shell: 'echo x > b' }] }));
    expect(results((await p.raw(['--resume', 'last'])).summary)).toEqual(['verified', 'verified']);
    expect(p.calls()).toHaveLength(3);
  });

  test.each([
    ['tasks.txt', '# Tonight\r\n\r\n  First  \r\n- Second\r\n'],
    ['tasks.jsonl', '{"goal": "First"}\n\n{"goal": "Second"}'],
    ['pasted.txt', '```json\n// Tonight\n{"goal": "First"}\n{"goal": "Second"}\n```'],
    ['array.jsonl', '[\n{"goal": "First"},\n{"goal": "Second"}\n]'],
    ['tasks.YAML', '- First\n- goal: Second\n'],
    ['tasks.json', '["First", {"goal": "Second"}]'],
  ])('reads %s', (path, text) => {
    expect(parseTaskList(text, path)).toEqual([
      { name: '1', goal: 'First' },
      { name: '2', goal: 'Second' },
    ]);
  });

  test.each([
    ['My tasks\n{"goal": "a"}', 'tasks.txt, line 1: '],
    ['{"goal": "a"}\n{"goal": ', 'tasks.txt, line 2: '],
    ['{"gaol": "x"}', 'tasks.txt, line 1: gaol: unknown key'],
    ['{"id": "x", "goal": "a"}\n{"id": "x", "goal": "b"}', 'two tasks have the id "x"'],
    ['\n', 'there is no task in it'],
  ])('names what is wrong with %j', (text, message) => {
    expect(() => parseTaskList(text, 'tasks.txt')).toThrow(message);
  });
});
