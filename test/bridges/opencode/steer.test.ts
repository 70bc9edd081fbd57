import { expect, test } from 'vitest';
import { createHooks } from '../../../bridges/kit/opencode-family/plugin/hooks.js';
import { opencode } from '../../../bridges/opencode/index.js';

const TO_STRONG = { action: 'RUN_LARGE_MODEL', resource: 'p/strong' };
const STEP = { type: 'step-finish', sessionID: 's', reason: 'tool-calls', tokens: { input: 10, output: 1 } };

async function attach({ decisions = [], args = ['Fix it'], env = {} } = {}) {
  const seen = { events: [], warnings: [], prompts: [], aborts: 0 };
  let handler: (payload: object) => Promise<object>;
  const session = await opencode.steer({
    command: ['opencode', 'run', ...args],
    cwd: '/project',
    env,
    ladder: ['p/cheap', 'p/strong'],
    emit: (event) => seen.events.push(event),
    warn: (text) => seen.warnings.push(text),
    builtFile: (name) => `/dist/${name}`,
    decide: async ({ point }) => ({ id: 1, action: 'CONTINUE', ...(point === 'step' && decisions.shift()) }),
    async serveHooks(serve) {
      handler = serve;
      return { socket: '/socket' };
    },
  });
  const client = {
    session: {
      prompt: async ({ body }) => ({ data: seen.prompts.push(body) }),
      abort: async () => ({ data: ++seen.aborts }),
    },
  };
  const hooks = createHooks(client, (payload) => handler(JSON.parse(JSON.stringify(payload))));
  const request = (id) =>
    hooks['chat.params']({
      sessionID: 's',
      agent: 'plan',
      model: { providerID: 'p', id },
      message: { agent: 'plan', model: {} },
    });
  // Like OpenCode, this does not wait for the hook.
  const finishStep = () => void hooks.event({ event: { type: 'message.part.updated', properties: { part: STEP } } });
  const receipts = () => seen.events.filter(({ type }) => type === 'receipt').map(({ status }) => status);
  return { seen, session, hooks, request, finishStep, receipts };
}

test('a switch is applied when a request uses the model, even if that is one request late', async () => {
  const { seen, request, finishStep, receipts } = await attach({ decisions: [TO_STRONG] });
  await request('cheap');
  finishStep();
  await request('cheap');
  expect(seen.prompts).toMatchObject([{ noReply: true, agent: 'plan', model: { providerID: 'p', modelID: 'strong' } }]);
  expect(receipts()).toEqual([]);
  finishStep();
  await request('strong');
  expect(receipts()).toEqual(['applied']);
});

test('a switch that OpenCode ignores is refused, and costs only that lever', async () => {
  const { seen, session, request, finishStep, receipts } = await attach({ decisions: [TO_STRONG] });
  for (let step = 0; step < 4; step++) {
    await request('cheap');
    finishStep();
  }
  expect(receipts()).toEqual(['refused']);
  expect(session.levers).not.toContain('switch');
  expect(session.levers).toContain('nudge');
  expect(seen.warnings).toHaveLength(1);
});

test('a nudge keeps its place in later requests, so the prompt cache holds', async () => {
  const { hooks, request, finishStep, receipts } = await attach({ decisions: [{ action: 'NUDGE', message: 'Look' }] });
  async function sent(ids) {
    const messages = ids.map((id) => ({
      info: { id, sessionID: 's', role: id === 'u' ? 'user' : 'assistant' },
      parts: [],
    }));
    await hooks['experimental.chat.messages.transform']({}, { messages });
    await request('cheap');
    return messages.map(({ info, parts }) => parts[0]?.text ?? info.id);
  }
  await request('cheap');
  finishStep();
  expect(await sent(['u', 'a1'])).toEqual(['u', 'a1', 'Look']);
  expect(await sent(['u', 'a1', 'a2'])).toEqual(['u', 'a1', 'Look', 'a2']);
  expect(receipts()).toEqual(['applied']);
});

test('a nudge that could not be put into the request is refused', async () => {
  const { request, finishStep, receipts } = await attach({ decisions: [{ action: 'NUDGE', message: 'Look' }] });
  finishStep();
  await request('cheap');
  expect(receipts()).toEqual(['refused']);
});

test('the next request waits for the decision on the last step, and a stop aborts it', async () => {
  const { seen, request, finishStep, receipts } = await attach({ decisions: [{ action: 'STOP' }] });
  finishStep();
  await request('cheap');
  expect(seen.aborts).toBe(1);
  expect(receipts()).toEqual(['applied']);
});

test('output without a report from the plugin is still metered', async () => {
  const { seen, session } = await attach({ args: ['--format', 'json', '--title', 't', 'Fix it'] });
  session.decode({ type: 'step_finish', sessionID: 's', part: STEP });
  expect(seen.events.find(({ type }) => type === 'usage')).toMatchObject({ input: 10, output: 1 });
  expect(session.levers).toEqual([]);
  expect(session.stop()).toBe(false);
});

test.each([
  [undefined, '{"plugin": ["file:///dist/opencode.mjs"]}'],
  ['{"plugin": ["mine"] /* note */}', '{"plugin": ["mine","file:///dist/opencode.mjs"] /* note */}'],
  ['{"model": "{env:M}"}', '{"model": "{env:M}","plugin": ["file:///dist/opencode.mjs"]}'],
])('adds the plugin to the settings %s', async (content, expected) => {
  const { session } = await attach({ env: { OPENCODE_CONFIG_CONTENT: content } });
  expect(session.launch.env.OPENCODE_CONFIG_CONTENT).toBe(expected);
});

test.each([
  [{ args: ['--pure', 'Fix it'] }, 'pure mode'],
  [{ args: ['--attach', 'http://localhost:4096', 'Fix it'] }, '--attach'],
  [{ env: { OPENCODE_CONFIG_CONTENT: '{"model":' } }, 'OPENCODE_CONFIG_CONTENT'],
])('only observes with %j', async (options, reason) => {
  const { seen, session } = await attach(options);
  expect(session).toBeUndefined();
  expect(seen.warnings).toEqual([expect.stringContaining(reason)]);
});
