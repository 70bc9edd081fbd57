import { setImmediate as settle } from 'node:timers/promises';
import { afterEach, expect, test, vi } from 'vitest';
import { attach } from '../../../bridges/claude/steer/attach.js';
import type { Session, SteeringHost } from '../../../protocol/bridge.js';
import type { Decision } from '../../../protocol/decision.js';
import { fallbackDecision } from '../../../protocol/fallback.js';
import type { JsonObject } from '../../../protocol/json.js';
import { eventLog, reply, result } from './scripted.js';

// What the pinned CLI cannot show: other versions of it, and failures of aac itself.

interface Script {
  command?: string;
  unsupported?: string[];
  decide?(): Partial<Decision> | Promise<never>;
  usage?: object;
}

afterEach(() => vi.useRealTimers());

async function steer({ command = 'claude -p fix', unsupported = [], decide, usage }: Script = {}) {
  const log = eventLog();
  const seen = { warnings: [] as string[], asked: [] as string[], prompts: 0, ended: false };
  const answers = new Map<string, unknown>();
  let callback_id: unknown;
  const send = ({ type, request, request_id, response }: ReturnType<typeof JSON.parse>) => {
    if (type === 'user') seen.prompts += 1;
    if (type === 'control_response') answers.set(response.request_id, response.response);
    if (type !== 'control_request') return;
    seen.asked.push(request.subtype);
    callback_id ??= request.hooks?.Stop[0].hookCallbackIds[0];
    const verdict = unsupported.includes(request.subtype)
      ? { subtype: 'error', error: `Unsupported control request subtype: ${request.subtype}` }
      : { subtype: 'success', response: { session: { model_usage: {} }, ...usage } };
    queueMicrotask(() => session.decode({ type: 'control_response', response: { request_id, ...verdict } }));
  };
  const host = {
    command: command.split(' '),
    cwd: '/',
    env: {},
    ladder: ['haiku', 'opus'],
    emit: log.emit,
    warn: (message: string) => void seen.warnings.push(message),
    decide: async () => ({ ...fallbackDecision('d', 'scripted'), ...(await decide?.()) }),
    send,
    print() {},
    endInput: () => Object.assign(seen, { ended: true }),
    readInput: async () => Buffer.alloc(0),
  } as unknown as SteeringHost;
  const session = (await attach(host)) as Session;
  session?.started?.();
  await settle();

  async function feed(line: JsonObject) {
    session.decode(line);
    await settle();
  }
  async function hook(hook_event_name: string) {
    const request = { subtype: 'hook_callback', callback_id, input: { hook_event_name, tool_name: 'Bash' } };
    answers.clear();
    await feed({ type: 'control_request', request_id: 'h', request });
    return answers.get('h');
  }
  return { ...log, session, seen, answers, feed, hook };
}

test.each(['claude', 'claude -p', 'claude -p --new-option fix', 'claude -p fix --output-format yaml'])(
  '`%s` is only observed, with a reason',
  async (command) => {
    const { session, seen } = await steer({ command });
    expect(session).toBeUndefined();
    expect(seen.warnings).toEqual([expect.stringContaining('because')]);
  },
);

test('without live usage, it says so once and keeps the other levers', async () => {
  const { session, seen, hook } = await steer({ unsupported: ['get_usage'], decide: () => ({ message: 'Look.' }) });
  expect(await hook('PostToolBatch')).toMatchObject({ hookSpecificOutput: { additionalContext: 'Look.' } });
  expect(seen.warnings).toEqual([expect.stringContaining('meter')]);
  expect(session.levers).toEqual(['switch', 'effort', 'subagent_model', 'nudge', 'veto', 'stop', 'compact']);
  expect(session.visibility.cost).toBe(false);
});

test('a switch that is not confirmed is refused, and its effort is taken back', async () => {
  const decide = () => ({ action: 'RUN_LARGE_MODEL', resource: 'opus@high' }) as const;
  const { session, seen, all } = await steer({ unsupported: ['set_model'], decide });
  expect(all('receipt')).toMatchObject([{ status: 'refused' }]);
  expect(seen.asked.slice(-3)).toEqual(['apply_flag_settings', 'set_model', 'apply_flag_settings']);
  expect(session.levers).not.toContain('switch');
  expect(seen.prompts).toBe(1);
});

test('without the control protocol, the prompt still goes in and the run ends', async () => {
  const { session, seen, feed } = await steer({ unsupported: ['initialize'] });
  await feed(result());
  expect(seen).toMatchObject({ prompts: 1, ended: true });
  expect(session.stop?.()).toBe(false);
});

test('a request that was not held shows that the hook is missing', async () => {
  const { session, feed, hook } = await steer();
  await feed(reply('1', {}, { content: [{ type: 'tool_use', id: 't', name: 'Bash' }] }));
  await hook('PreToolUse');
  await feed(reply('2', {}));
  expect(session.levers).toEqual(['subagent_model', 'veto']);
});

test('a stop before the first request sends no prompt', async () => {
  const { seen } = await steer({ decide: () => ({ action: 'STOP' }) });
  expect(seen).toMatchObject({ prompts: 0, ended: true });
});

test('a hook gets no opinion when deciding fails', async () => {
  const { seen, hook } = await steer({ decide: () => Promise.reject(new Error('broken')) });
  for (const event of ['PreToolUse', 'PostToolBatch', 'Stop']) expect(await hook(event)).toEqual({});
  expect(seen.prompts).toBe(1);
});

test('a hook gets no opinion when deciding never ends', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const { answers, hook } = await steer({ decide: () => new Promise<never>(() => {}) });
  expect(await hook('PostToolBatch')).toBeUndefined();
  await vi.runOnlyPendingTimersAsync();
  expect(answers.get('h')).toEqual({});
});

test("a plan's usage is read as shares", async () => {
  const rate_limits = { five_hour: { utilization: 85, resets_at: '2030-01-01T00:00:00Z' }, seven_day: null };
  const { all } = await steer({ usage: { rate_limits_available: true, rate_limits } });
  expect(all('quota')).toEqual([{ type: 'quota', window: 'five_hour', used: 0.85, resets_at: Date.UTC(2030, 0, 1) }]);
});
