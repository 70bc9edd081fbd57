import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { gemini } from '../../../bridges/gemini/index.js';
import { observe } from '../../../bridges/gemini/observe.js';
import { Totals } from '../../../bridges/gemini/usage.js';
import { agentEventSchema } from '../../../protocol/any-event.js';
import type { Host } from '../../../protocol/bridge.js';
import type { AgentEvent, EventOf } from '../../../protocol/events.js';
import type { JsonObject } from '../../../protocol/json.js';

function linesOf(file: string): JsonObject[] {
  return readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

function decode(lines: JsonObject[], host: Partial<Host> = {}) {
  const events: AgentEvent[] = [];
  const session = observe({ command: undefined, cwd: '/', env: {}, emit: (e) => events.push(e), warn() {}, ...host });
  for (const line of lines) session.decode(line);
  session.finish?.();
  const of = <Type extends AgentEvent['type']>(type: Type) => events.filter((e): e is EventOf<Type> => e.type === type);
  return { events, of, session };
}

const recording = (name: string) => decode(linesOf(`fixtures/gemini/${name}.ndjson`));
const failure = (message: string) =>
  decode([{ type: 'result', timestamp: '2026-01-01T00:00:00Z', status: 'error', error: { message }, stats: {} }]);

test('a run gives its goal, whole messages, steps, and tools with kind and path', () => {
  const { events, of } = recording('fix');
  expect(of('goal')).toMatchObject([{ text: 'Fix the failing test.', ts: Date.parse('2026-12-25T08:28:35.539Z') }]);
  expect(of('message').map(({ text }) => text)).toEqual([
    'I will read the source first.',
    'sum() subtracted instead of adding. Fixed; the test passes.',
  ]);
  expect(of('step')).toHaveLength(5);
  expect(of('tool').map(({ kind, paths }) => `${kind} ${paths ?? ''}`)).toEqual([
    'read sum.js',
    'shell ',
    'edit sum.js',
    'shell ',
  ]);
  expect(events.slice(-2).map(({ type }) => type)).toEqual(['end', 'usage']);
});

test('the stream does not say whether a command succeeded', () => {
  const verdicts = recording('fix').of('tool_result');
  expect(verdicts.map(({ ok }) => ok)).toEqual([true, undefined, true, undefined]);
});

test.each([
  ['auto', 1],
  ['hook-veto', 0],
])('%s has a call that permissions denied', (name, index) => {
  expect(recording(name).of('tool_result')[index]).toMatchObject({ ok: false, denied: true });
});

test("a provider's failures are told apart", () => {
  expect(failure('The model is overloaded.').of('outcome')).toMatchObject([{ transient: true }]);
  expect(failure('models/x is not found for API version v1').of('outcome')).toMatchObject([
    { cause: 'model_unavailable' },
  ]);
  expect(failure('Your quota will reset after 1h2m3s.\nPlease wait and try again later.').of('quota')).toMatchObject([
    { exhausted: true, resets_at: Date.parse('2026-01-01T01:02:03Z') },
  ]);
  expect(recording('max-turns').of('outcome')).toEqual([]);
});

test.each([{}, { input_tokens: '70', models: {} }])('the totals %j are unknown, not zero', (stats) => {
  expect(decode([{ type: 'result', stats }]).of('gap')).toHaveLength(1);
});

test('totals under other names than the metered replies are given as one sum', () => {
  const totals = new Totals();
  totals.add({ models: { 'pro-001': { input_tokens: 70 }, lite: { input_tokens: 5 } } });
  expect(totals.events(['pro']).map(({ model, input }) => [model, input])).toEqual([[undefined, 75]]);
});

test('model and billing come from settings as people save them, but only for a command that aac starts', () => {
  const HOME = mkdtempSync(join(tmpdir(), 'settings-'));
  onTestFinished(() => rmSync(HOME, { recursive: true }));
  mkdirSync(join(HOME, '.gemini'));
  const settings = '{"model":{"name":"pro"}, // mine\r\n"security":{"auth":{"selectedType":"oauth-personal"}},}';
  writeFileSync(join(HOME, '.gemini/settings.json'), `\uFEFF${settings}`);
  const init = [{ type: 'init', session_id: 's' }];
  const started = decode(init, { env: { HOME }, command: ['gemini', '-o', 'stream-json'] });
  expect(started.events).toMatchObject([
    { billing: 'plan', pinned_model: undefined },
    { model: 'pro' },
    { type: 'gap' },
  ]);
  expect(decode(init, { env: { HOME } }).of('hello')[0]?.billing).toBeUndefined();
});

test('plain text shows nothing, and an answer that looks like the stream is not believed', () => {
  const { session, of } = decode(linesOf('fixtures/gemini/fix.ndjson'), { command: ['gemini', '-p', 'x'] });
  expect(session.visibility).toMatchObject({ usage: 'none', steps: false, remedy: 'add --steer' });
  expect(of('usage')).toEqual([]);
});

test('behind a wrapper the stream is read, whatever the arguments are', () => {
  const { of, session } = decode(linesOf('fixtures/gemini/fix.ndjson'), { command: ['sh', '-c', './run-agent'] });
  expect(of('tool')).toHaveLength(4);
  expect(session.resumeCommand?.('ID', 'next')).toEqual(['gemini', '--resume', 'ID', '-p', 'next']);
});

test("no other harness's line is taken for Gemini CLI's", () => {
  const files = readdirSync('fixtures', { recursive: true, encoding: 'utf8' }).filter((file) =>
    /^(claude|codex|opencode|acp)\/.*\.ndjson$/.test(file),
  );
  const lines = files.flatMap((file) => readFileSync(join('fixtures', file), 'utf8').split('\n'));
  const objects = lines.filter((line) => /^\{.*\}$/.test(line)).map((line) => JSON.parse(line));
  expect(objects.filter((line) => gemini.detectLine?.(line))).toEqual([]);
});

test('any JSON in any field gives only valid events', () => {
  const odd = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom('error', 'user', 1e13, -1, 0.5));
  const fields = (names: string, value: fc.Arbitrary<unknown> = odd) =>
    fc.dictionary(fc.constantFrom(...names.split(' ')), value);
  const counts = fields('total_tokens input_tokens output_tokens cached tokens');
  const line = fc.tuple(
    fc.constantFrom('init', 'message', 'tool_use', 'tool_result', 'error', 'result', undefined),
    fields('timestamp session_id model role content tool_id tool_name parameters status output error response'),
    fc.oneof(odd, counts, fc.record({ models: fields('a b __proto__', fc.oneof(odd, counts)) })),
  );
  fc.assert(
    fc.property(fc.array(line), (lines) => {
      const { events } = decode(lines.map(([type, rest, stats]) => ({ ...rest, type, stats })));
      for (const event of events) agentEventSchema.parse(event);
    }),
    { seed: 7, numRuns: 300 },
  );
});
