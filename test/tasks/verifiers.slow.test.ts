import { describe, expect, test } from 'vitest';
import { pathMatcher } from '../../src/system/path-patterns.js';
import { verifyOutput } from '../../src/tasks/verifiers/output-contract.js';
import { verifyTrajectory } from '../../src/tasks/verifiers/trajectory-policy.js';
import { BROKEN, CHECK, FIX, NOTHING, project, steps } from './project.js';

const ONCE = ['--repairs', '0'];
const SCHEMA = { type: 'object', required: ['count'], properties: { count: { type: 'integer' } } };

describe('commands', () => {
  test.each([
    [['--verify', 'no-such-runner'], 'could not run (exit 127)'],
    [['--verify', 'npm test'], 'Missing script'],
    [['--verify', 'sleep 600', '--verify-timeout', '200ms'], 'did not end within 200ms'],
  ])('spends nothing when %s cannot run', async (flags, reason) => {
    const p = project({ small: [FIX] });
    p.write('package.json', '{}');
    const { exitCode, stderr, summary } = await p.task(flags);
    expect([exitCode, p.calls(), summary.cost.usd]).toEqual([125, [], 0]);
    expect(stderr).toContain(reason);
  });

  test('says when the check already passes, and then takes neither no change nor unfinished work for a result', async () => {
    const p = project({ small: [NOTHING], large: [{ ...FIX, exit: 1 }] });
    const { summary, stderr } = await p.task(['--verify', 'true', ...ONCE]);
    expect(stderr).toContain('already passes');
    expect(summary).toMatchObject({ baseline: 'PASS', verdicts: ['FAIL', 'FAIL'] });
  });

  test('runs a failure again, so that a flaky test does not climb the ladder', async () => {
    const p = project({ small: [FIX], large: [FIX] });
    const { summary } = await p.task(['--verify', `${CHECK} && ! mkdir "$OUT/failed-once"`]);
    expect(steps(summary)).toEqual(['small fresh PASS']);
    expect(summary.attempts[0].evidence.at(-1).detail).toContain('flaky');
  });

  test('neither passes nor climbs when the check is inconclusive, and a resume only checks again', async () => {
    const p = project({ small: [FIX], large: [FIX] });
    const { exitCode, summary } = await p.task(['--verify', `${CHECK} && { test -e "$OUT/mended" || exit 127; }`]);
    expect([exitCode, summary.result, summary.verdicts, p.read('sum.js')]).toEqual([
      1,
      'inconclusive',
      ['INCONCLUSIVE'],
      BROKEN,
    ]);
    p.write(p.outside('mended'), '');
    expect(await p.raw(['--resume', summary.task])).toMatchObject({
      exitCode: 0,
      summary: { verdicts: ['PASS'], applied: true },
    });
    expect(p.calls()).toHaveLength(1);
  });

  test('keeps secrets and escape codes out of the evidence', async () => {
    const p = project({ small: [FIX] });
    const { stdout, summary } = await p.task(['--verify', `printf '\\033[2Jusing %s' "$MY_TOKEN"; ${CHECK}`], {
      env: { MY_TOKEN: 'hunter2hunter2' },
    });
    expect(summary.attempts[0].evidence.at(-1).output).toBe('using [redacted]');
    expect(stdout).not.toContain('hunter2');
  });
});

describe('the diff policy', () => {
  test.each([
    [
      'a protected test',
      'echo > test/sum.test',
      ['--protect', 'test', '--verify', 'test ! -s test/sum.test'],
      'protected files were changed: test/sum.test',
    ],
    [
      'the check’s script',
      'echo true > check.sh',
      ['--verify', 'sh check.sh'],
      'protected files were changed: check.sh',
    ],
    [
      'the settings',
      `${FIX.shell}; echo "task: {verify: 'true'}" > aac.yaml`,
      [],
      'protected files were changed: aac.yaml',
    ],
    [
      'a script behind npm test',
      'sed -i.bak s/false/true/ package.json',
      ['--verify', 'npm test'],
      '"unit" in package.json',
    ],
    ['too many lines', `${FIX.shell}; seq 9 > more`, ['--max-diff-lines', '10'], '11 lines were changed'],
  ])('fails an attempt that changes %s', async (_, shell, flags, reason) => {
    const p = project({ small: [{ shell: shell.replace('echo >', ': >') }] });
    p.write('test/sum.test', 'strict');
    p.write('check.sh', 'false');
    p.write('package.json', '{"scripts": {"test": "npm run unit", "unit": "false"}}');
    const { exitCode, stderr } = await p.task([...flags, ...ONCE]);
    expect(stderr).toContain(reason);
    expect(exitCode).toBe(1);
  });

  test.each([
    ['*.test.js', 'a/b/.c.test.js', true],
    ['test', 'pkg/test/deep/x', true],
    ['test/', 'testing/x', false],
    ['./x', 'pkg/x', true],
    ['../lib/**', 'lib/x', true],
    ['app/[id].ts', 'app/[id].ts', true],
    ['test,!test/new.js', 'test/new.js', false],
  ])('reads %s against %s as %s', (patterns, path, matches) => {
    expect(pathMatcher(patterns.split(','), 'pkg/')(path)).toBe(matches);
  });
});

describe('the output contract', () => {
  test.each([
    ['{"count": 3}', 'PASS'],
    ['Here it is:\n```json\n{"count": 3}\n```\nDone.', 'PASS'],
    ['{"count": "3"}', 'FAIL'],
    ['three', 'FAIL'],
    [undefined, 'FAIL'],
  ])('gives %j %s', async (answer, verdict) => {
    expect((await verifyOutput(SCHEMA, answer)).verdict).toBe(verdict);
  });

  test.each(['http://json-schema.org/draft-07/schema#', 'https://json-schema.org/draft/2020-12/schema'])(
    'sends a wrong answer back, under %s, and prints the right one',
    async ($schema) => {
      const p = project({ small: [{ text: '{"count": "one"}', shell: 'rm sum.js' }, { text: '{"count": 1}' }] });
      const schema = p.write(p.outside('schema.json'), `\uFEFF${JSON.stringify({ $schema, ...SCHEMA })}`);
      const { stdout, stderr } = await p.run(['run', ...p.usual(['--ask', '--schema', schema], 'How many files?')]);
      expect([stdout, p.read('sum.js')], stderr).toEqual(['{"count": 1}\n', BROKEN]);
      expect(p.calls()[1].prompt).toContain('answer/count must be integer');
    },
  );
});

describe('the trajectory policy', () => {
  const calls = [
    { name: 'Bash', kind: 'shell', input: 'cd x && git push origin' },
    { name: 'WebFetch', input: 'https://example.com', denied: true },
  ];
  test.each([
    ['bash', 'FAIL'],
    ['shell(git push)', 'FAIL'],
    ['*(git * origin)', 'FAIL'],
    ['Bash(rm -rf)', 'PASS'],
    ['Web*', 'PASS'],
  ])('gives the rule %s %s', (rule, verdict) => {
    expect(verifyTrajectory([rule], calls).verdict).toBe(verdict);
  });

  test('fails passing work that used a forbidden tool, with no repair', async () => {
    const p = project({ small: [{ shell: `${FIX.shell}; : curl` }], large: [FIX] });
    expect(steps((await p.task(['--forbid-tool', 'shell(curl)'])).summary)).toEqual([
      'small fresh FAIL',
      'large fresh PASS',
    ]);
  });
});
