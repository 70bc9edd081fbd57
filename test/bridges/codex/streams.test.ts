import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { codex } from '../../../bridges/codex/index.js';
import { observed, recording, served, truthOf } from './events.js';

const NAMES = readdirSync('fixtures/codex').flatMap((file) => /^(.*)\.jsonl$/.exec(file)?.[1] ?? []);
const requestsOf = (name, run?) =>
  truthOf(name)
    .requests.filter((request) => request.usage && (run === undefined || request.run === run))
    .map(({ model, usage }) => ({ model, ...served(usage) }));
const bySize = (list) => list.toSorted((a, b) => a.output - b.output);
const failedTurn = (message) => [
  { type: 'thread.started', thread_id: 't' },
  { type: 'turn.failed', error: { message } },
];

test.each(NAMES)('%s is detected by its first line, and every line is known', (name) => {
  const lines = recording(name);
  const first = lines.find(({ dir }) => dir !== 'send');
  expect(codex.detectLine?.(first.dir ? first.msg : first)).toBe(true);
  const { verdicts, of } = observed(lines);
  expect(new Set(verdicts)).toEqual(new Set(['known']));
  expect(of('tool').length - of('tool_result').length).toBeLessThanOrEqual(of('gap').length);
});

test('lines of other harnesses are not taken for Codex', () => {
  const others = [
    { type: 'system', subtype: 'init' },
    { type: 'error', message: 'x' },
    { jsonrpc: '2.0', method: 'session/update', params: {} },
    { type: 'session.created', properties: {} },
    { id: 1, result: {} },
  ];
  expect(others.filter((line) => codex.detectLine?.(line))).toEqual([]);
});

describe('exec', () => {
  test('a step is a tool call or the final answer, and the turn ends before its total', () => {
    const { of, events } = observed(recording('exec-fix-test'));
    expect(of('step')).toHaveLength(5);
    expect(of('tool').map(({ kind }) => kind)).toEqual(['shell', 'shell', 'edit', 'shell']);
    expect(of('tool')[1].input).toEqual({ command: 'node test.js' });
    expect(of('tool')[2].paths).toEqual(['/home/dev/project/sum.js']);
    expect(of('tool_result').map(({ ok }) => ok)).toEqual([true, false, true, true]);
    expect(events.slice(-2)).toMatchObject([{ type: 'end', ok: true }, { scope: 'conversation' }]);
  });

  test('a call that the approval policy refused is denied', () => {
    expect(observed(recording('exec-mcp-todo')).of('tool_result')).toMatchObject([{ ok: true }, { denied: true }]);
  });

  test.each([
    ['exceeded retry limit, last status: 429 Too Many Requests', { type: 'outcome', transient: true }],
    ['The model `x` does not exist or you do not have access to it.', { cause: 'model_unavailable' }],
    ['{"error":{"code":"invalid_encrypted_content"}}', { cause: 'conversation_rejected' }],
    ['You’ve hit your usage limit. Try again at 12:00 PM.', { type: 'quota', exhausted: true }],
    ['Quota exceeded. Check your plan and billing details.', { type: 'quota', exhausted: true }],
    ['unexpected status 401 Unauthorized', undefined],
  ])('a turn that fails with "%s"', (message, expected) => {
    const { of } = observed(failedTurn(message));
    expect([...of('outcome'), ...of('quota')]).toMatchObject(expected ? [expected] : []);
    expect(of('end')).toMatchObject([{ ok: false, error: message }]);
  });

  test('reads the early stream of {id, msg} events', () => {
    const events = [
      { type: 'task_started' },
      { type: 'exec_command_begin', call_id: 'c', command: ['bash', '-lc', 'ls'] },
      { type: 'exec_command_end', call_id: 'c', stdout: 'a\n', exit_code: 2 },
      { type: 'agent_message', message: 'Done.' },
      { type: 'token_count', input_tokens: 100, cached_input_tokens: 30, output_tokens: 5 },
    ];
    const settings = { workdir: '/w', sandbox: 'read-only', approval: 'never', model: 'gpt-5' };
    const { of } = observed([settings, { prompt: 'List' }, ...events.map((msg) => ({ id: '0', msg }))]);
    expect(of('goal')).toMatchObject([{ text: 'List' }]);
    expect(of('tool')).toMatchObject([{ input: { command: 'ls' } }]);
    expect(of('tool_result')).toMatchObject([{ ok: false, exit_code: 2 }]);
    expect(of('usage')).toMatchObject([{ model: 'gpt-5', input: 70, cache_read: 30, output: 5 }]);
    expect(of('gap')).toEqual([]);
  });
});

describe('app-server', () => {
  const whole = NAMES.filter((name) => /^app-[^.]*$/.test(name) && name !== 'app-interrupt-clean');

  test.each(whole)('%s gives each request with its model', (name) => {
    expect(bySize(observed(recording(name)).of('usage'))).toMatchObject(bySize(requestsOf(name)));
  });

  test.each(whole)('%s gives the same tokens from the server alone', (name) => {
    const { of } = observed(recording(name).filter(({ dir }) => dir === 'recv'));
    expect(bySize(of('usage'))).toMatchObject(bySize(requestsOf(name)).map(({ model, ...tokens }) => tokens));
  });

  test.each([1, 2])('repeated and replayed totals add nothing in run %i of a thread', (run) => {
    const { of } = observed(recording(`app-usage-duplicates.${run}`));
    expect(of('usage')).toMatchObject(requestsOf('app-usage-duplicates', run));
  });

  test('a sub-agent is a conversation under its parent', () => {
    const { of } = observed(recording('app-subagent'));
    const [main] = of('conversation');
    const child = of('conversation').find(({ parent }) => parent !== undefined);
    expect(child?.parent).toBe(main.conversation);
    expect(of('usage').find(({ model }) => model === 'gpt-6.2-sol')?.conversation).toBe(child?.conversation);
  });

  test('declined calls are denied', () => {
    const results = observed(recording('app-approval')).of('tool_result');
    expect(results.map(({ denied }) => denied)).toEqual([undefined, true, true, true, true]);
  });

  test("the plan's usage is reported when it changes", () => {
    const update = (usedPercent) => ({
      method: 'account/rateLimits/updated',
      params: { rateLimits: { primary: { usedPercent, windowDurationMins: 300, resetsAt: 1798200000 } } },
    });
    const { of } = observed([update(40), update(40), update(41)]);
    expect(of('hello')).toMatchObject([{ billing: 'plan' }]);
    expect(of('quota')).toMatchObject([{ window: 'five_hour', used: 0.4, resets_at: 1798200000000 }, { used: 0.41 }]);
  });
});

describe('logs', () => {
  const logged = NAMES.flatMap((name) => /^(.*)\.rollout$/.exec(name)?.[1] ?? []);
  const entry = (type, payload) => ({ timestamp: '2026-01-02T03:04:05Z', type, payload });

  test.each(logged)('%s gives each request with its model and time', (name) => {
    const usage = observed(recording(`${name}.rollout`)).of('usage');
    expect(usage).toMatchObject(requestsOf(name));
    expect(usage.every(({ ts, request }) => ts && request)).toBe(true);
  });

  test.each(logged)('%s gives the same tokens from the running totals of older versions', (name) => {
    const older = recording(`${name}.rollout`).filter(({ type }) => type !== 'token_usage_record');
    expect(observed(older).of('usage')).toMatchObject(requestsOf(name).map(({ model, ...tokens }) => tokens));
  });

  test('a code cell counts as the commands that it ran, and each text once', () => {
    const { of } = observed(recording('app-midturn-switch.rollout'));
    expect(of('tool').map(({ input }) => input.command)).toEqual(['sleep 0.5; node test.js', 'sleep 0.5; echo two']);
    expect(of('tool_result').map(({ exit_code }) => exit_code)).toEqual([1, 0]);
    expect(of('goal').map(({ text }) => text)).toEqual(['Fix the failing test.', 'Second turn, no override.']);
    expect(of('message').map(({ text }) => text)).toEqual(['First turn done.', 'Done.']);
  });

  test.each([
    '{"output":"boom","metadata":{"exit_code":1,"duration_seconds":0.2}}',
    'Exit code: 1\nWall time: 0.2 seconds\nOutput:\nboom',
    'Chunk ID: 1f\nWall time: 0.2 seconds\nProcess exited with code 1\nOutput:\nboom',
  ])('a result loses its timings and keeps its exit code: %j', (output) => {
    const { of } = observed([
      entry('response_item', { type: 'function_call', name: 'shell', call_id: 'c', arguments: '{"command":["x"]}' }),
      entry('response_item', { type: 'function_call_output', call_id: 'c', output }),
    ]);
    expect(of('tool_result')).toMatchObject([{ ok: false, exit_code: 1, output: 'boom' }]);
  });

  test("a fork's copy of a request keeps the ID that it has in its origin", () => {
    const turn = [
      entry('session_meta', { id: 'origin' }),
      entry('turn_context', { turn_id: 'turn', model: 'm' }),
      entry('event_msg', { type: 'token_count', info: { total_token_usage: { input_tokens: 9 } } }),
    ];
    const [original] = observed(turn).of('usage');
    const [copy] = observed([entry('session_meta', { id: 'fork', forked_from_id: 'origin' }), ...turn]).of('usage');
    expect(copy).toMatchObject({ conversation: 'fork', request: original.request });
  });

  test('a log from before usage was recorded says so', () => {
    const { of } = observed([
      { id: 'thread', timestamp: '2025-08-01T00:00:00Z', instructions: null },
      { record_type: 'state' },
      { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Hi' }] },
    ]);
    expect(of('message')).toMatchObject([{ conversation: 'thread', text: 'Hi' }]);
    expect(of('gap')).toHaveLength(1);
  });
});

test('any value in any place of a real line gives valid events and no exception', () => {
  const sources = ['exec-fix-test', 'exec-mcp-todo', 'app-subagent', 'app-errors', 'app-interrupt.rollout'];
  const odd = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(-1, 0.5, 1e300, { toString: 1 }, [null]));
  const damage = (value, replace) => {
    if (typeof value !== 'object' || value === null) return value;
    const entries = Object.entries(value).map(([key, field]) => [key, replace(damage(field, replace))]);
    return Array.isArray(value) ? entries.map(([, field]) => field) : Object.fromEntries(entries);
  };
  fc.assert(
    fc.property(
      fc.constantFrom(...sources.map(recording)),
      fc.integer({ min: 3, max: 40 }),
      odd,
      (lines, every, value) => {
        let count = 0;
        const bare = lines.filter(({ dir }) => dir !== 'send').map((line) => line.msg ?? line);
        const damaged = bare.map((line) => damage(line, (field) => (++count % every === 0 ? value : field)));
        expect(observed(damaged).verdicts).toHaveLength(bare.length);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});
