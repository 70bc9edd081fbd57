import { describe, expect, test } from 'vitest';
import { createRun } from '../../src/runs/open-run.js';
import { digest } from '../../src/supervisor/loop/digest.js';
import { testContext } from '../support/replay.js';

const VISIBLE = { usage: 'request', steps: 'inferred', runningTools: true } as const;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).flat();
const failing = { command: 'npm test', ok: false, output: '1 failed' };
const poll = { command: 'git status', ok: true, output: 'clean' };

/** What a steered agent is told after each call, as `call number:ACTION`, up to a stop. */
async function interventions(calls, { ladder = [], gapMs = 1000, settings = {} } = {}) {
  const run = createRun(await testContext({ ladder, steer: true, settings }));
  run.start();
  run.record({ type: 'session', bridge: 'x', levers: ['nudge', 'switch'], visibility: VISIBLE, interactive: false });
  const [told, messages] = [[], []];
  for (const [index, { command, ok, output, blocksMs = 0 }] of calls.entries()) {
    const ts = (index + 1) * gapMs;
    run.report({ type: 'tool', ts: ts - blocksMs, id: index, name: 'bash', input: { command } });
    run.report({ type: 'tool_result', ts, id: index, ok, output });
    const { decision } = run.report({ type: 'decide', ts });
    if (decision.action === 'CONTINUE') continue;
    told.push(`${index + 1}:${decision.resource ?? decision.action}`);
    messages.push(decision.message);
    if (decision.action === 'STOP') break;
    run.report({ type: 'receipt', ts, decision: decision.id, status: 'applied' });
  }
  return { told, messages };
}

describe('a loop', () => {
  test('of one failing call is nudged after its third result, escalated after its fourth, and stopped', async () => {
    const { told, messages } = await interventions(
      times(50, () => failing),
      { ladder: ['s', 'l'] },
    );
    expect(told).toEqual(['3:NUDGE', '4:l', '8:STOP']);
    expect(messages[0]).toMatch(/^aac: You have run `bash npm test` 3 times with the same result\./);
  });

  test.each([0, 1, 2, 3, 6])('of one call is stopped within ten calls on a ladder of %i', async (rungs) => {
    const options = { ladder: times(rungs, (n) => `m${n}`), settings: { controller: { max_escalations: 9 } } };
    for (const call of [failing, poll]) {
      const { told } = await interventions(
        times(300, () => call),
        options,
      );
      expect(told[0]).toMatch(/NUDGE/);
      expect(told.at(-1)).toMatch(/^(8|9|10):STOP$/);
    }
  });

  test('of a read, a failing edit and a failing test is nudged, then escalated or stopped', async () => {
    const read = { command: 'cat a.js', ok: true, output: 'text' };
    const calls = times(4, () => [read, { command: 'edit a.js', ok: false, output: 'no match' }, failing]);
    expect((await interventions(calls)).told).toEqual(['9:NUDGE', '12:STOP']);
    expect((await interventions(calls, { ladder: ['s', 'l'] })).told).toEqual(['9:NUDGE', '12:l']);
  });

  test('of two calls in turn is nudged at the sixth', async () => {
    expect((await interventions(times(20, () => [poll, failing]))).told).toEqual(['6:NUDGE', '8:STOP']);
  });

  test('that the agent leaves after the nudge is left alone', async () => {
    const calls = [...times(3, () => failing), ...times(20, (n) => ({ ...poll, command: `cat ${n}.js` }))];
    expect((await interventions(calls, { ladder: ['s', 'l'] })).told).toEqual(['3:NUDGE']);
  });

  test('of edits that never change the failure is escalated, but never stopped', async () => {
    const calls = times(30, (n) => [{ command: `edit ${n}`, ok: true, output: 'done' }, failing]);
    expect((await interventions(calls, { ladder: ['s', 'l'] })).told).toEqual(['10:l']);
  });
});

describe('a longer loop', () => {
  const read = (n) => ({ command: `cat ${n}.js`, ok: true, output: `text ${n}` });
  const refused = (n) => ({ command: `npm install --try ${n}`, ok: false, output: 'getaddrinfo ENOTFOUND registry' });

  test.each([6, 9, 30])('of %i reads is nudged after its third round and stopped after its fourth', async (files) => {
    const { told, messages } = await interventions(times(8, () => times(files, read)));
    expect(told).toEqual([`${3 * files}:NUDGE`, `${4 * files}:STOP`]);
    expect(messages[0]).toContain(`and ${files - 5} more 3 times`);
  });

  test('is one in whatever order its calls come', async () => {
    const calls = times(6, (round) => times(7, (n) => read((n * (round + 1)) % 7)));
    expect((await interventions(calls)).told).toEqual(['21:NUDGE', '28:STOP']);
  });

  test('is none while each round changes something', async () => {
    const calls = times(20, (n) => [...times(13, read), { ...poll, command: `edit ${n}` }]);
    expect((await interventions(calls)).told).toEqual([]);
  });

  test('of varied commands that meet one error is nudged, escalated and stopped', async () => {
    const { told, messages } = await interventions(times(30, refused), { ladder: ['s', 'l'] });
    expect(told).toEqual(['4:NUDGE', '7:l', '10:STOP']);
    expect(messages[0]).toContain('ENOTFOUND');
  });

  test('is none when calls that were made side by side fail alike', async () => {
    const run = createRun(await testContext({ steer: true }));
    run.start();
    run.record({ type: 'session', bridge: 'x', levers: ['nudge'], visibility: VISIBLE, interactive: false });
    run.report({ type: 'usage', model: 'm', input: 1 });
    for (let id = 0; id < 12; id += 1) {
      run.report({ type: 'tool', id, name: 'edit', input: { path: `${id}.js` } });
      run.report({ type: 'tool_result', id, ok: false, output: 'Read the file before you edit it.' });
    }
    expect(run.report({ type: 'decide' }).decision.action).toBe('CONTINUE');
  });

  test('is none for searches that find nothing', async () => {
    const calls = times(30, (n) => ({ command: `grep word${n} .`, ok: false, output: 'Exit code 1' }));
    expect((await interventions(calls)).told).toEqual([]);
  });
});

describe('the same reply', () => {
  const reply = { type: 'message', text: 'Nothing is left to do.' };
  const long = (n) => `${'The same beginning. '.repeat(40)}${n}`;

  async function repliesUntilStop(turn, { gapMs = 1000, interactive = false } = {}) {
    const run = createRun(await testContext({ steer: true }));
    run.start();
    run.record({ type: 'session', bridge: 'x', levers: ['stop'], visibility: VISIBLE, interactive });
    for (let n = 1; n <= 30; n += 1) {
      for (const event of turn(n)) run.report({ ...event, ts: n * gapMs });
      if (run.state.stop) return [n, run.state.stop.reason];
    }
    return undefined;
  }

  test('with no tool is stopped at the sixth, also when the same prompt is fed back', async () => {
    expect(await repliesUntilStop(() => [reply])).toEqual([6, 'loop']);
    expect(await repliesUntilStop(() => [{ type: 'goal', text: 'Go on' }, reply, { type: 'end' }])).toEqual([
      6,
      'loop',
    ]);
  });

  test.each([
    ['between tool calls', (n) => [reply, { type: 'tool', id: n, name: 'read', input: n }], {}],
    ['to other questions', (n) => [{ type: 'goal', text: long(n) }, reply], {}],
    ['to a person', () => [{ type: 'goal', text: 'Go on' }, reply], { interactive: true }],
    ['minutes apart', () => [reply], { gapMs: 300_000 }],
    ['only at its beginning', (n) => [{ type: 'message', text: long(n) }], {}],
  ])('%s is no loop', async (_, turn, options) => {
    expect(await repliesUntilStop(turn, options)).toBeUndefined();
  });
});

describe('a call that blocks', () => {
  const slow = (call) => ({ ...call, blocksMs: 6000 });
  const sleep = slow({ command: 'sleep 6', ok: true, output: '' });

  test.each([
    ['a silent poll', [slow(poll)]],
    ['a sleep and a look at the log', [sleep, poll]],
    ['a sleep and a check that still fails', [sleep, failing]],
    ['one command that sleeps and checks', [slow({ ...failing, command: 'sleep 6; test -e built' })]],
  ])('is a wait: %s', async (_, round) => {
    expect(
      (
        await interventions(
          times(40, () => round),
          { gapMs: 7000 },
        )
      ).told,
    ).toEqual([]);
  });

  test('and fails is still a loop', async () => {
    const { told } = await interventions(
      times(40, () => slow(failing)),
      { gapMs: 7000 },
    );
    expect(told).toEqual(['3:NUDGE', '8:STOP']);
  });
});

describe('no loop', () => {
  test.each([
    ['a status command minutes apart', times(12, () => poll), 180_000],
    ['one command with changing output', times(40, (n) => ({ ...poll, output: `${n} jobs left` })), 1000],
    ['a test whose failures get fewer', times(40, (n) => ({ ...failing, output: `${40 - n} failed in 1.2s` })), 1000],
    ['the same edit across 20 files', times(20, (n) => ({ ...poll, command: `sed -i s/a/b/ f${n}.js` })), 1000],
    ['20 files in one temporary folder', times(20, (n) => ({ ...poll, command: `rm /tmp/tmpa8f3k2x9/f${n}` })), 1000],
  ])('%s', async (_, calls, gapMs) => {
    expect((await interventions(calls, { gapMs, ladder: ['s', 'l'] })).told).toEqual([]);
  });
});

describe('calls', () => {
  const hashOf = (input, name = 'bash') => digest({ type: 'tool', name, input }, 0).hash;

  test.each([
    [
      { command: 'ls', description: 'List' },
      { command: 'ls', description: 'Look around' },
    ],
    [{ command: 'cat /tmp/tmpa8f3k2x9/a' }, { command: 'cat /tmp/tmp77c0p1zq/a' }],
    [{ argv: ['cat', '/tmp/pytest-3/a'] }, { argv: ['cat', '/tmp/pytest-4/a'] }],
  ])('%j repeats %j', (first, second) => {
    expect(hashOf(first)).toBe(hashOf(second));
  });

  test.each([
    [{ description: 'Find the bug' }, { description: 'Fix the bug' }],
    [
      { old: 'a', new: 'b' },
      { new: 'a', old: 'b' },
    ],
    [{ old: 'a\nnew\nb' }, { old: 'a', new: 'b' }],
    [
      { path: 'a', offset: 100 },
      { path: 'a', offset: 200 },
    ],
    [{ edits: [{ old: 'a' }] }, { edits: [{ old: 'b' }] }],
    ['ls', 'pwd'],
  ])('%j does not repeat %j', (first, second) => {
    expect(hashOf(first)).not.toBe(hashOf(second));
  });

  test("a shell call's caption is ignored whatever its command's field is called", () => {
    const call = (cmd, description) =>
      digest({ type: 'tool', name: 'sh', kind: 'shell', input: { cmd, description } }, 0).hash;
    expect(call('ls', 'List')).toBe(call('ls', 'Look around'));
    expect(call('ls', 'List')).not.toBe(call('pwd', 'List'));
  });

  test('a long nested input repeats though a temporary name in it changes', () => {
    const edit = (folder) => ({ edits: [{ text: `import '/tmp/${folder}/a';\n${'a line of code\n'.repeat(1000)}` }] });
    expect(hashOf(edit('tmpa8f3k2x9'))).toBe(hashOf(edit('tmp77c0p1zq')));
  });

  test('so does one that also has a field with line breaks of its own', () => {
    const edit = (folder) => ({
      reason: 'first\nsecond',
      edits: [{ text: `import '/tmp/${folder}/a';\n${'a line of code\n'.repeat(1000)}` }],
    });
    expect(hashOf(edit('tmpa8f3k2x9'))).toBe(hashOf(edit('tmp77c0p1zq')));
    expect(hashOf(edit('src'))).not.toBe(hashOf(edit('lib')));
  });

  test('one input to two tools is two calls', () => {
    expect(hashOf({ path: 'a' }, 'read')).not.toBe(hashOf({ path: 'a' }, 'delete'));
  });
});

describe('results', () => {
  const hashOf = (output) => digest({ type: 'tool_result', output }, 0).hash;
  const log = (line) => times(900, (n) => `test case number ${n} ${line(n)}`).join('\n');

  test.each([
    ['1 failed in 0.98s', '1 failed in 12.04s'],
    ['real\t0m59.120s', 'real\t1m2.003s'],
    ['Time: 812 ms', 'Time: 1.2 s'],
    ['✓ parses (3ms)', '✓ parses (41ms)'],
    ['took 2 minutes', 'took 3 minutes'],
    ['2026-01-02T03:04:05.678Z refused', '2026-01-02T03:05:55.001Z refused'],
    ['[9:59:59] error', '[10:00:01] error'],
    ['<Foo object at 0x7f3a2c1b9d60>', '<Foo object at 0x7f11aa04e2b0>'],
    ['expected Foo@1b6d3586', 'expected Foo@4554617c'],
    ['ECONNREFUSED 127.0.0.1:41233', 'ECONNREFUSED 127.0.0.1:39011'],
    ['ECONNREFUSED [::1]:41233', 'ECONNREFUSED [::1]:39011'],
    ['no /tmp/pytest-of-me/pytest-3/a.txt', 'no /tmp/pytest-of-me/pytest-4/a.txt'],
    ['C:\\Users\\me\\AppData\\Local\\Temp\\a81f\\x', 'C:\\Users\\me\\AppData\\Local\\Temp\\77c0\\x'],
    [
      { error: 'x', durationMs: 12 },
      { error: 'x', durationMs: 340 },
    ],
  ])('%j repeats %j', (first, second) => {
    expect(hashOf(first)).toBe(hashOf(second));
  });

  test('a long log with a time on each line repeats, also inside an object', () => {
    const [first, second] = [log((n) => `(${n % 7}ms)`), log((n) => `(${(n * 37) % 1100}ms)`)];
    expect(hashOf(first)).toBe(hashOf(second));
    expect(hashOf({ stdout: first })).toBe(hashOf({ stdout: second }));
    expect(hashOf(`${first}\n2 failed`)).not.toBe(hashOf(`${second}\n1 failed`));
  });

  test.each([
    ['2 failed in 1s', '1 failed in 1s'],
    ['a.js:10: error', 'a.js:11: error'],
    ['expected 5, got 6', 'expected 5, got 7'],
    ['flags 0x10', 'flags 0x20'],
    ['✓ parses', '✗ parses'],
    ['日', '旦'],
    ['ok ✓', 'ok ☓'],
  ])('%j does not repeat %j', (first, second) => {
    expect(hashOf(first)).not.toBe(hashOf(second));
  });

  test('a change in the middle of a long file counts', () => {
    expect(hashOf(log(() => 'a'))).not.toBe(hashOf(log((n) => (n === 450 ? 'b' : 'a'))));
  });
});
