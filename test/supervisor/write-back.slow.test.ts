import { expect, test } from 'vitest';
import { fixture, ndjson, parseLines, sandbox, until } from '../support/aac.js';
import { decide, hello, nodeAgent } from '../support/native.js';

const HELLO = `say(${JSON.stringify(hello())});`;
const told = (stdout: string) => parseLines(stdout).flatMap((line) => line.told ?? []);

test('answers each decide once, after a banner and after the end of the user’s input', async () => {
  const agent = nodeAgent(`
    console.log('Starting up');
    ${HELLO}
    const first = await ask({ id: 'd1', needs: null });
    say({ type: 'usage', model: first.resource, input: 1 });
    say({ type: 'outcome', ok: false });
    say({ told: [first, await ask({ id: 2, needs: 7 }), process.env.AAC_PROTOCOL] });`);
  const box = sandbox();
  box.write('aac.yaml', 'runtime: {hello_wait: 60s}');
  const { stdout, summary } = await box.proxy(['--', ...agent]);
  expect(told(stdout.replace('Starting up\n', ''))).toMatchObject([
    {
      aac: 1,
      type: 'decision',
      id: 'd1',
      action: 'RUN_SMALL_MODEL',
      resource: 's',
      expected_cost: 5,
      cost_unit: 'weight',
      fallback: false,
    },
    { id: 2, action: 'RUN_LARGE_MODEL' },
    '1',
  ]);
  expect(summary.decisions).toMatchObject({ total: 2, applied: 1 });
});

test('passes the end of stdin to a command that prints native events but never greets or asks', async () => {
  const input = ndjson({ aac: 1, type: 'usage', input: 1 });
  expect(await sandbox().proxy(['--', 'cat'], { input })).toMatchObject({ exitCode: 0, stdout: input });
});

test('never puts an answer inside a line of the user’s input', async () => {
  const agent = nodeAgent(`${HELLO} say({ told: [(await ask()).action] }); say({ told: [await nextLine()] });`);
  const { child, soFar, result } = sandbox().startProxy(['--bridge', 'native', '--', ...agent], { input: null });
  child.stdin.write('half of ');
  await until(() => soFar().stdout.includes('told'));
  child.stdin.end('a line\n');
  expect(told((await result).stdout)).toEqual(['RUN_SMALL_MODEL', 'half of a line']);
});

test('answers the fallback under --no-steer, and records what it would have decided', async () => {
  const agent = nodeAgent(`${HELLO} say({ told: [await ask({ id: 'd' })] }); say({ type: 'usage', model: 's' });`);
  const { stdout, summary } = await sandbox().proxy(['--no-steer', '--bridge', 'native', '--', ...agent]);
  expect(told(stdout)).toMatchObject([{ id: 'd', action: 'FALLBACK_TO_HARNESS', fallback: true }]);
  expect(summary.decisions).toEqual({ total: 1, applied: 0, by_action: { RUN_SMALL_MODEL: 1 } });
});

test('warns an agent near its limit, then tells it to stop', async () => {
  const agent = nodeAgent(`${HELLO}
    for (let decision; decision?.action !== 'STOP'; ) {
      decision = await ask();
      say({ told: [decision.reason] });
      if (decision.resource) say({ type: 'usage', input: 40 });
    }`);
  const { stdout, exitCode, summary } = await sandbox().proxy([
    '--steer',
    '--bridge',
    'native',
    '--max-tokens',
    '100',
    '--',
    ...agent,
  ]);
  expect(told(stdout).slice(2)).toEqual(['near_max_tokens', 'cheapest_adequate_model_tier_small', 'max_tokens']);
  expect({ exitCode, agent: summary.exit_code }).toEqual({ exitCode: 124, agent: 0 });
});

test('feeds back what a checker finds in a written file', async () => {
  const box = sandbox();
  box.write(
    `${box.home}/aac.yaml`,
    'checkers: [{files: "*.js", command: "grep -L TODO {files} || echo clean; ! grep -H TODO {files}"}]',
  );
  box.write('src/a b.js', 'TODO: finish');
  const agent = nodeAgent(`
    await ask();
    for (const path of ['notes.txt', 'src/a b.js']) {
      say({ type: 'tool', id: 1, name: 'write', kind: 'edit', paths: [path] });
      say({ type: 'tool_result', id: 1, ok: true });
      say({ told: [await ask()] });
    }`);
  const { stdout } = await box.proxy(['--bridge', 'native', '--', ...agent]);
  expect(told(stdout)).toMatchObject([
    { action: 'CONTINUE' },
    { action: 'NUDGE', message: expect.stringContaining('src/a b.js:TODO: finish') },
  ]);
});

test.each([
  ['throws', 'throw new Error("oops")'],
  ['spins', 'for (;;);'],
  ['never settles', 'return new Promise(() => {})'],
])('answers the fallback, with one warning, when a policy module %s', async (_, body) => {
  const box = sandbox();
  box.write('policy.mjs', `export default { name: 'mine', decide() { console.log('thinking'); ${body} } };`);
  const agent = nodeAgent(`${HELLO} say({ told: [(await ask()).action, (await ask()).action] });`);
  const { stdout, summary, exitCode } = await box.proxy([
    '--bridge',
    'native',
    '--policy',
    './policy.mjs',
    '--',
    ...agent,
  ]);
  expect(told(stdout)).toEqual(['FALLBACK_TO_HARNESS', 'FALLBACK_TO_HARNESS']);
  expect({ exitCode, warnings: summary.warnings.length }).toEqual({ exitCode: 0, warnings: 1 });
});

test('goes on when an agent never reads its decisions', async () => {
  const box = sandbox();
  const stream = box.write('stream', ndjson(hello()) + ndjson(decide()).repeat(60_000));
  const { summary, exitCode } = await box.proxy(['--', 'cat', stream]);
  expect({ exitCode, decisions: summary.decisions.total }).toEqual({ exitCode: 0, decisions: 60_000 });
});

test('refuses a blind limit with its remedy, and only warns when another backs it up', async () => {
  const box = sandbox();
  const agent = ['--', 'sh', '-c', 'touch started; cat "$0"', fixture('codex/exec-fix-test.jsonl')];
  const refused = await box.proxy(['--bridge', 'codex', '--max-cost', '1', ...agent]);
  expect(refused.exitCode).toBe(125);
  expect(refused.stderr).toMatch(/--max-cost is blind.*--max-time/);
  expect(() => box.read('started')).toThrow();
  const backed = await box.proxy(['--max-cost', '1', '--max-steps', '50', ...agent]);
  expect(backed).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('warning: --max-cost is blind') });
});

test('refuses a token limit on a stream that it does not understand', async () => {
  const { exitCode, stderr } = await sandbox().proxy(['--max-tokens', '5', '--', 'yes', '{"odd":1}']);
  expect(exitCode).toBe(125);
  expect(stderr).toMatch(/--max-tokens is blind.*streams:/);
});

test('keeps stdin open after an `end` for an agent that asks for that', async () => {
  const agent = nodeAgent(`
    say(${JSON.stringify({ ...hello(), keep_stdin: true })});
    say({ type: 'end' });
    await sleep(200);
    say({ told: [(await ask()).action] });`);
  const box = sandbox();
  box.write('aac.yaml', 'runtime: {hello_wait: 10ms}');
  expect(told((await box.proxy(['--bridge', 'native', '--', ...agent])).stdout)).toEqual(['RUN_SMALL_MODEL']);
});

test('offers the protocol to no harness, whose tools would inherit the offer', async () => {
  const { stdout } = await sandbox().proxy([
    '--bridge',
    'claude',
    '--',
    'sh',
    '-c',
    'echo "[$AAC_PROTOCOL$AAC_SOCKET]"',
  ]);
  expect(stdout).toBe('[]\n');
});
