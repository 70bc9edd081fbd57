import { existsSync, readdirSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isClaudeLine } from '../../../bridges/claude/detect.js';
import { agentEventSchema } from '../../../protocol/any-event.js';
import { isObject, type JsonObject } from '../../../protocol/json.js';
import { observeLines, readLines, recording, result } from './scripted.js';

const TRANSCRIPT = readLines('fixtures/claude/fix-test.transcript.jsonl');
const invalid = (events: unknown[]) => events.filter((event) => !agentEventSchema.safeParse(event).success);

test.each([
  ['a stream', recording('fix-test')],
  ['a stream with partial messages', recording('partial')],
  ['a transcript', TRANSCRIPT],
])('%s gives each call, its result and the answer once', (_, lines) => {
  const { all, verdicts } = observeLines(lines);
  const file = ['/home/dev/project/sum.js'];
  expect(isClaudeLine(lines[0] ?? {})).toBe(true);
  expect(verdicts).not.toContain('foreign');
  expect(all('tool').map(({ kind, paths }) => [kind, paths])).toEqual([
    ['read', file],
    ['shell', undefined],
    ['edit', file],
    ['shell', undefined],
  ]);
  expect(all('tool_result').map(({ ok, exit_code }) => exit_code ?? ok)).toEqual([true, 1, true, true]);
  expect(all('message').map(({ text }) => text)).toEqual([
    'I will read the source first.',
    'sum() subtracted; it now adds and the test passes.',
  ]);
  expect(all('end')).toMatchObject([{ ok: true }]);
});

test('a transcript gives its goal and its times', () => {
  expect(observeLines(TRANSCRIPT).all('goal')).toMatchObject([
    { text: 'Fix the failing test.', ts: Date.UTC(2026, 11, 25, 8, 26, 8, 167) },
  ]);
});

test("neither a model switch nor a sub-agent's task is the goal", () => {
  for (const name of ['ctl-set-model-held', 'subagent', 'ctl-stop-forever', 'ctl-interrupt']) {
    expect(observeLines(recording(name)).all('goal')).toEqual([]);
  }
});

test('only a call that permissions kept from running is denied', () => {
  const denied = (name: string) => observeLines(recording(name)).all('tool_result')[0]?.denied;
  expect(['permission-denied', 'loop', 'ctl-interrupt'].map(denied)).toEqual([true, undefined, undefined]);
});

test('a sub-agent is a conversation of its own, paid for by the session', () => {
  const lines = recording('subagent-default');
  const { all } = observeLines(lines);
  const [agent] = all('conversation').filter(({ parent }) => parent);
  expect(agent?.parent).toBe(lines[0]?.session_id);
  const own = all('usage').filter(({ conversation }) => conversation === agent?.conversation);
  expect(own.map(({ account }) => account)).toEqual(Array(3).fill(agent?.parent));
  expect(all('message').map(({ text }) => text)).toEqual(['Noted.', 'Done.']);
});

test('a turn ends before its totals', () => {
  expect(observeLines(recording('fix-test')).events.slice(-2)).toMatchObject([{ type: 'end' }, { scope: 'run' }]);
});

test('a price that Claude Code only guessed is left out', () => {
  const totals = observeLines(recording('ctl-set-model-ids'))
    .all('usage')
    .filter(({ scope }) => scope);
  expect(totals.filter(({ cost_usd }) => cost_usd === undefined)).toMatchObject([{ model: 'my-gateway-model' }]);
});

test('retries are transient failures, which the next reply ends', () => {
  expect(observeLines(recording('retry-529')).all('outcome')).toMatchObject([
    { ok: false, transient: true },
    { ok: false, transient: true },
    { ok: true },
  ]);
});

test('a result that says success, is an error and has a 429 is a transient failure', () => {
  const { all } = observeLines([result({ is_error: true, api_error_status: 429, result: 'API Error: 429' })]);
  expect(all('outcome')).toMatchObject([{ ok: false, transient: true }]);
  expect(all('end')).toMatchObject([{ ok: false }]);
  expect(all('message')).toEqual([]);
});

test('a bad request fails the turn and blames no model', () => {
  const { all } = observeLines(recording('fatal-400'));
  expect(all('outcome')).toEqual([]);
  expect(all('end')).toMatchObject([{ ok: false, error: 'API Error: 400 scripted bad request' }]);
});

test("an old version's plan limit is a quota, not a transient failure", () => {
  const { all } = observeLines([result({ is_error: true, result: 'Claude AI usage limit reached|1798199999' })]);
  expect(all('quota')).toMatchObject([{ exhausted: true, resets_at: 1798199999000 }]);
  expect(all('outcome')).toEqual([]);
});

test('a plan with extra usage turned on is not exhausted', () => {
  const info = { status: 'rejected', isUsingOverage: true, rateLimitType: 'five_hour', utilization: 1 };
  const { all } = observeLines([{ type: 'rate_limit_event', rate_limit_info: info }]);
  expect(all('quota')).toMatchObject([{ window: 'five_hour', used: 1, exhausted: false }]);
  expect(all('hello').at(-1)?.billing).toBe('plan');
});

test('any value in any field gives valid events and no exception', () => {
  const lines = [...recording('subagent'), ...recording('fatal-401'), ...recording('retry-529'), ...TRANSCRIPT];
  const odd = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(null, -1, 1e300, 0.5, { toString: 1 }));
  const damage = (value: unknown, path: number[], replacement: unknown): unknown => {
    const entries = isObject(value) || Array.isArray(value) ? Object.entries(value) : [];
    const [step, ...rest] = path;
    if (step === undefined || entries.length === 0) return replacement;
    const [key, child] = entries[step % entries.length] as [string, unknown];
    return Object.assign(Array.isArray(value) ? [] : {}, value, { [key]: damage(child, rest, replacement) });
  };
  const damaged = fc.property(fc.array(fc.nat(99), { minLength: 1, maxLength: 5 }), odd, (path, replacement) => {
    const input = lines.map((line) => damage(line, path, replacement) as JsonObject);
    input.forEach(isClaudeLine);
    expect(invalid(observeLines(input).events)).toEqual([]);
  });
  fc.assert(damaged, { seed: 1, numRuns: 300 });
});

const WILD = '../shared/data/wild';
describe.skipIf(!existsSync(WILD))('public logs', () => {
  const files = existsSync(WILD) ? readdirSync(WILD).filter((file) => file.endsWith('.jsonl')) : [];

  test.each(files)('%s is detected only if Claude Code wrote it, and decodes', (file) => {
    const lines = readLines(`${WILD}/${file}`);
    expect(lines.some(isClaudeLine)).toBe(file.startsWith('claude-'));
    expect(invalid(observeLines(lines).events)).toEqual([]);
  });
});
