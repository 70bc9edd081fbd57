import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { claudeSession } from './session.js';

test('warns near a limit, stops at it, and goes on only while it is lifted', async () => {
  const session = claudeSession('limits: {max_cost: 0.2, warn_at: 40%}');
  await session.prompt();
  expect(await session.step()).toMatchObject({
    hookSpecificOutput: { additionalContext: expect.stringContaining('Wrap up') },
    systemMessage: 'aac: this session has used 50% of max_cost $0.20',
  });
  expect(await session.step()).toEqual({ continue: false, stopReason: expect.stringContaining('aac lift 1h') });
  expect(await session.prompt()).toMatchObject({ decision: 'block' });
  expect(await session.runs()).toMatchObject([{ status: 'stopped', stop_reason: 'max_cost' }]);

  await session.box.run(['lift', '1h', '--limit', 'max_cost']);
  expect(await session.prompt()).toBeUndefined();
  expect(await session.step()).toBeUndefined();
  expect(await session.runs()).toMatchObject([{ status: 'running', cost: { usd: 0.3 } }]);

  writeFileSync(join(session.box.home, 'lifted.json'), JSON.stringify({ max_cost: Date.now() }));
  expect(await session.step()).toMatchObject({ continue: false });
  session.configure('limits: {max_cost: 10}');
  expect(await session.prompt()).toBeUndefined();
});

test("refuses a prompt once other sessions have spent the day's cap", async () => {
  const first = claudeSession();
  await first.step();
  const second = claudeSession('limits: {max_daily_cost: 0.1}', first.box, 'session-2');
  expect(await second.prompt()).toMatchObject({ decision: 'block', reason: expect.stringContaining('max_daily_cost') });
  second.configure('limits: {max_daily_cost: 0.1}\nhooks: {ignore_limits: [max_daily_cost]}');
  expect(await second.prompt()).toBeUndefined();
});

test('aac stop ends the run at its next step, and the next prompt starts another', async () => {
  const session = claudeSession();
  await session.prompt();
  await session.box.run(['stop', 'last']);
  expect(await session.step()).toMatchObject({ continue: false, stopReason: expect.stringContaining('aac stop') });
  expect(await session.prompt()).toBeUndefined();
  expect(await session.runs()).toMatchObject([
    { status: 'running', steps: 0 },
    { stop_reason: 'user', steps: 1 },
  ]);
});

test('the status line has the spend, the nearest limit and the next request', async () => {
  const { box, step, payloadOf } = claudeSession('limits: {max_cost: 1, max_daily_cost: 0.5, max_steps: 100}');
  const line = async (env = {}) => (await box.run(['statusline'], { input: payloadOf('Status'), env })).stdout;
  expect(await line()).toMatch(/^aac: today \$0\.00 · 0% of /);
  await step();
  expect(await line()).toBe(
    'aac: session ~$0.10 · today ~$0.10 · 20% of max_daily_cost $0.50 · context 100k · next request ~$0.10\n',
  );
  await box.run(['lift', '10m']);
  expect(await line()).toMatch(/\$0\.50, lifted until \d\d:\d\d · /);
  expect(await box.json(['lift', '--end'])).toEqual({ lifted: {} });
  expect(await line({ AAC_DISABLE: '1' })).toBe('');
});

test("the status line falls back on the harness's own figure for an unpriced model", async () => {
  const { box, step, payloadOf } = claudeSession();
  box.write(`${box.home}/aac.yaml`, '');
  await step();
  const { stdout } = await box.run(['statusline'], { input: payloadOf('Status', { cost: { total_cost_usd: 0.42 } }) });
  expect(stdout).toMatch(/^aac: session \$0\.42 · today ≥/);
});

describe('a turn that another hook keeps going', () => {
  const endTurn = (session, stop_hook_active) => {
    session.reply('end_turn');
    return session.hook('Stop', { stop_hook_active, last_assistant_message: 'Nothing is left to do.' });
  };

  test('is ended at a limit, and a headless user is told why on stderr', async () => {
    const session = claudeSession('limits: {max_steps: 2}');
    await session.prompt();
    expect(await endTurn(session, false)).toBeUndefined();
    expect(await endTurn(session, true)).toMatchObject({ continue: false });
    const options = { input: session.payloadOf('SessionEnd'), env: { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' } };
    const { exitCode, stdout, stderr } = await session.box.run(['hook', 'claude'], options);
    expect([exitCode, stdout, stderr]).toEqual([0, '', expect.stringMatching(/^aac: stopped at --max-steps 2/)]);
  });

  test('is not one that ends by itself at the limit', async () => {
    const session = claudeSession('limits: {max_steps: 1}');
    await session.prompt();
    expect(await endTurn(session, false)).toBeUndefined();
    await session.hook('SessionEnd', {}, { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' });
    expect(await session.runs()).toMatchObject([{ status: 'completed', steps: 1 }]);
  });

  test('is ended at the sixth same reply, where loops are stopped', async () => {
    const session = claudeSession('controller: {stop_loops: true}');
    await session.prompt();
    for (let turn = 0; turn < 5; turn += 1) expect(await endTurn(session, turn > 0)).toBeUndefined();
    expect(await endTurn(session, true)).toEqual({
      continue: false,
      stopReason: expect.stringContaining('same reply'),
    });
  });
});

test("the figure that a status line was given replaces the estimate once the turn's requests are all read", async () => {
  const session = claudeSession();
  const message = { id: 'a', model: 'claude-sonnet-4-5', stop_reason: 'end_turn', usage: { input_tokens: 100_000 } };
  const state = (usd: number) =>
    session.box.run(['statusline'], { input: session.payloadOf('Status', { cost: { total_cost_usd: usd } }) });
  await session.prompt();
  await state(0.45);
  await session.hook('PostToolBatch', { tool_calls: [] });
  writeFileSync(session.transcript, `${JSON.stringify({ type: 'assistant', sessionId: 'session-1', message })}\n`);
  await session.hook('Stop');
  expect(await session.runs()).toMatchObject([{ cost: { usd: 0.3, basis: 'estimated' } }]);
  await session.prompt();
  expect(await session.runs()).toMatchObject([{ cost: { usd: 0.45, basis: 'reported' } }]);
});
