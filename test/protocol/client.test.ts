import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createClient } from '../../protocol/client.js';
import { AnswerFilter } from '../../protocol/client-answers.js';
import { ndjson, parseLines, ROOT, sandbox, until } from '../support/aac.js';

const CLIENT = pathToFileURL(join(ROOT, 'dist/client.js')).href;
const script = (body: string, timeoutMs = 60_000) => [
  '--input-type=module',
  '-e',
  `import { createClient } from '${CLIENT}'; const aac = createClient({ timeoutMs: ${timeoutMs} }); ${body}`,
];
const answer = (id: string, action: string) => ({ aac: 1, type: 'decision', id, action });
/** The test plays aac, and leaves stdin open. */
const underFakeAac = (body: string, timeoutMs?: number) =>
  execa(process.execPath, script(body, timeoutMs), { env: { AAC_PROTOCOL: '1' }, stripFinalNewline: false });

test('exits by itself while stdin is still open', async () => {
  const agent = underFakeAac('console.error((await aac.decide({ needs: "grep" })).action)');
  agent.stdin.write(ndjson(answer('d1', 'CALL_TOOL')));
  const { stdout, stderr } = await agent;
  expect(parseLines(stdout)).toEqual([{ aac: 1, type: 'decide', id: 'd1', needs: 'grep' }]);
  expect(stderr).toBe('CALL_TOOL\n');
});

test('times out to the fallback', async () => {
  const { stderr } = await underFakeAac('console.error(JSON.stringify(await aac.decide()))', 20);
  expect(JSON.parse(stderr)).toMatchObject({
    id: 'd1',
    action: 'FALLBACK_TO_HARNESS',
    reason: 'timeout',
    fallback: true,
  });
});

test('matches answers to questions by ID, and drops a stray one', async () => {
  const agent = underFakeAac(
    'console.error((await Promise.all([aac.decide(), aac.decide()])).map((d) => d.action).join())',
  );
  agent.stdin.write(ndjson(answer('d0', 'STOP'), answer('d2', 'RETRY'), answer('d1', 'CONTINUE')));
  expect((await agent).stderr).toBe('CONTINUE,RETRY\n');
});

test('falls back at once when stdin has ended', async () => {
  const agent = underFakeAac('console.error((await aac.decide()).reason, (await aac.decide()).reason)', 1e9);
  agent.stdin.end();
  expect((await agent).stderr).toBe('aac_unreachable aac_unreachable\n');
});

test('lets go of stdin when its reader does', async () => {
  const agent = underFakeAac(`
    const lines = (await import('node:readline')).createInterface({ input: aac.stdin });
    lines.once('line', (line) => { console.error(line); lines.close(); });`);
  agent.stdin.write('first\n');
  expect((await agent).stderr).toBe('first\n');
});

test("keeps all of the user's input, from before, between and after its questions", async () => {
  const lines = Array.from({ length: 20_000 }, (_, n) => `line ${n} 日😀\r\n`).join('');
  const body = `
    aac.emit({ type: 'hello', models: [{ id: 's' }] });
    const actions = [(await aac.decide()).action];
    const chunks = [];
    for await (const chunk of aac.stdin) {
      if (chunks.push(chunk) === 2) actions.push((await aac.decide()).action);
      if (String(chunk).includes('bye')) break;
    }
    (await import('node:fs')).writeFileSync('seen', Buffer.concat(chunks));
    console.error(actions.join());`;
  const box = sandbox();
  const proxy = box.startProxy(['--bridge', 'native', '--', process.execPath, ...script(body)], { input: null });
  proxy.child.stdin.write(lines);
  await until(() => proxy.soFar().stdout.includes('"d2"'));
  proxy.child.stdin.write('bye\n');
  expect((await proxy.result).stderr).toContain('RUN_SMALL_MODEL,RUN_SMALL_MODEL\n');
  expect(box.read('seen')).toBe(`${lines}bye\n`);
});

test('without aac it writes nothing, and stdin is the real one', async () => {
  const body = `aac.emit({ type: 'hello' }); console.error((await aac.decide()).reason, aac.stdin === process.stdin)`;
  const { stdout, stderr } = await execa(process.execPath, script(body), { env: { AAC_PROTOCOL: undefined } });
  expect({ stdout, stderr }).toEqual({ stdout: '', stderr: 'aac_absent true' });
});

test('a socket that nobody listens on gives the fallback', async () => {
  const aac = createClient({ socket: join(sandbox().root, 'none.sock'), timeoutMs: Number.POSITIVE_INFINITY });
  aac.emit({ type: 'hello' });
  expect(await aac.decide()).toMatchObject({ action: 'FALLBACK_TO_HARNESS', reason: 'aac_unreachable' });
  aac.close();
});

test('sends a tool call whose input is not JSON', async () => {
  const { stdout } = await underFakeAac(`aac.emit({ type: 'tool', name: 'count', input: { n: 1n } })`);
  expect(parseLines(stdout)).toEqual([{ aac: 1, type: 'tool', name: 'count', input: '{ n: 1n }' }]);
});

test('refuses a timeout that is no time', () => {
  expect(() => createClient({ timeoutMs: Number.NaN })).toThrow('timeoutMs must be a positive number, not NaN');
});

test('separates answers from input however the bytes are cut', () => {
  const ours = JSON.stringify(answer('d1', 'DONE'));
  const line = fc.constantFrom(ours, '', '日😀\r', '{"aac":1', `quoted ${ours}`, '{"aac":1,"type":"decision" no');
  const property = fc.property(fc.array(line), fc.integer({ min: 1, max: 80 }), (lines, size) => {
    const [answers, passed]: [unknown[], Buffer[]] = [[], []];
    const filter = new AnswerFilter(
      (decision) => answers.push(decision),
      (bytes) => passed.push(bytes),
    );
    const bytes = Buffer.from(`${[...lines, '{"aac"'].join('\n')}`);
    for (let at = 0; at < bytes.length; at += size) filter.write(bytes.subarray(at, at + size));
    filter.end();
    expect(Buffer.concat(passed).toString()).toBe([...lines.filter((text) => text !== ours), '{"aac"'].join('\n'));
    expect(answers).toEqual(lines.filter((text) => text === ours).map(() => ({ id: 'd1', action: 'DONE' })));
  });
  fc.assert(property, { seed: 1 });
});

test('loads no package', () => {
  const load = (name: string): string => {
    const code = readFileSync(join(ROOT, 'dist', name), 'utf8');
    return code + [...code.matchAll(/"\.\/(chunk-\w+\.js)"/g)].map(([, chunk]) => load(chunk)).join('');
  };
  const code = load('client.js');
  expect(code).not.toMatch(/zod/i);
  expect(code).not.toMatch(/from ?"(?!node:|\.\/)/);
});

test('starts a new line after output that may have stopped in the middle of one', async () => {
  const { stdout } = await underFakeAac(
    'aac.emit({ type: "step" }); process.stdout.write("Half"); aac.emit({ type: "step" }); aac.emit({ type: "end" })',
  );
  expect(stdout).toBe('{"aac":1,"type":"step"}\nHalf\n{"aac":1,"type":"step"}\n{"aac":1,"type":"end"}\n');
});
