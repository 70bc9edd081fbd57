import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { opencode } from '../../../bridges/opencode/index.js';
import { agentEventSchema } from '../../../protocol/any-event.js';

const recorded = (name) =>
  readFileSync(`fixtures/opencode/${name}.ndjson`, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const finishLine = (part) => ({ type: 'step_finish', sessionID: 's', part: { type: 'step-finish', ...part } });

function decode(lines, host = {}) {
  const events = [];
  const session = opencode.observe({ cwd: '/', env: {}, emit: (event) => events.push(event), ...host });
  for (const line of lines) session.decode(line);
  session.finish();
  return Object.assign(events, { of: (type) => events.filter((event) => event.type === type) });
}

function decodeRun(args, files = {}, env = {}) {
  const home = mkdtempSync(join(tmpdir(), 'aac-opencode-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  for (const [path, text] of Object.entries({ 'project/.git/HEAD': '', ...files })) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
  }
  const host = { command: ['opencode', 'run', ...args], cwd: join(home, 'project'), env: { HOME: home, ...env } };
  return decode(recorded('fix'), host);
}

test('gives each tool its kind, files and real result, and ends after the answer', () => {
  const events = decode(recorded('fix'));
  expect(events.of('tool').map(({ kind, paths }) => [kind, paths])).toEqual([
    ['read', ['sum.js']],
    ['shell', undefined],
    ['edit', ['sum.js']],
    ['shell', undefined],
  ]);
  expect(events.of('tool_result').map(({ ok }) => ok)).toEqual([true, false, true, true]);
  expect(events.of('tool')[1].input).toEqual({ command: 'node test.js', description: 'Run a command' });
  expect(events.slice(-3).map(({ type }) => type)).toEqual(['message', 'usage', 'end']);
});

test('a refused permission ends the run as a failure, with no usage missing', () => {
  const events = decode(recorded('permission-ask'));
  expect(events.of('tool_result').at(-1)).toMatchObject({ denied: true });
  expect(events.at(-1)).toMatchObject({ type: 'end', ok: false });
  expect(events.of('gap')).toEqual([]);
});

test.each([
  [{ statusCode: 429, message: 'Slow down' }, { transient: true }],
  [{ statusCode: 401, message: 'Bad key' }, { transient: true }],
  [{ message: 'Model not found: p/x.' }, { transient: false, cause: 'model_unavailable' }],
  [{ statusCode: 400, message: 'Bad request' }, { transient: false }],
])('judges the error %j', (data, outcome) => {
  const events = decode([{ type: 'error', sessionID: 's', error: { name: 'APIError', data } }]);
  expect(events.of('outcome')).toMatchObject([outcome]);
});

test('a cost of 0 is unknown, and a step without tokens is a gap', () => {
  expect(decode([finishLine({ cost: 0, tokens: { input: 5 } })]).of('usage')[0].cost_usd).toBeUndefined();
  const events = decode([finishLine({ cost: 0, tokens: { input: 0, output: 0 } })]);
  expect([events.of('usage').length, events.of('step').length, events.of('gap').length]).toEqual([0, 1, 1]);
});

test('reasoning counts once when the total shows that it is inside the output', () => {
  const output = (total) =>
    decode([finishLine({ tokens: { total, input: 100, output: 30, reasoning: 20 } })]).of('usage')[0].output;
  expect([output(150), output(130)]).toEqual([50, 30]);
});

test('the command line gives the goal and the pinned model, and shows whether a title is requested', () => {
  const events = decodeRun(['Fix', 'it', '-m', 'p/m', '--variant', 'high']);
  expect(events.of('hello')).toMatchObject([{ pinned_model: 'p/m@high' }]);
  expect(events.of('goal')).toMatchObject([{ text: 'Fix it' }]);
  expect(events.of('gap')).toHaveLength(1);
  expect(decodeRun(['Fix', '--title', 't']).of('gap')).toEqual([]);
  expect(decodeRun(['Fix', '-s', 'ses_1']).of('gap')).toEqual([]);
});

test('the model comes from the last layer of settings that names one', () => {
  const model = (...args) => decodeRun(...args).of('conversation')[0].model;
  const global = { '.config/opencode/opencode.json': '{"model":"p/global","agent":{"plan":{"model":"p/plan"}}}' };
  const project = { ...global, 'project/opencode.jsonc': '\uFEFF{\r\n// mine\r\n"model": "p/project",\r\n}' };
  expect(model(['Fix'], global)).toBe('p/global');
  expect(model(['Fix'], project)).toBe('p/project');
  expect(model(['Fix'], project, { OPENCODE_CONFIG_CONTENT: '{"model":"{env:M}"}', M: 'p/env' })).toBe('p/env');
  expect(model(['Fix', '--agent', 'plan'], project)).toBe('p/plan');
  expect(model(['Fix', '--continue'], project)).toBeUndefined();
});

test('a line with any value replaced gives only valid events', () => {
  const lines = [...recorded('fix'), ...recorded('error')];
  const damage = fc.tuple(fc.nat(lines.length - 1), fc.nat(30), fc.jsonValue({ maxDepth: 2 }));
  const property = fc.property(damage, ([index, place, junk]) => {
    let count = 0;
    const damaged = JSON.parse(JSON.stringify(lines[index], (key, value) => (key && count++ === place ? junk : value)));
    for (const event of decode(lines.with(index, damaged))) agentEventSchema.parse(event);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
