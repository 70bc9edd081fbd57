import { setImmediate as settle } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { acp } from '../../../bridges/acp/index.js';

const SESSION = { sessionId: 's' };
const PROMPT = { id: 7, method: 'session/prompt', params: { ...SESSION, prompt: [{ type: 'text', text: 'Fix it' }] } };
const NUDGE = { action: 'NUDGE', message: 'Try something else' };
const CANCEL = { jsonrpc: '2.0', method: 'session/cancel', params: SESSION };
const stopped = (stopReason) => ({ id: 7, result: { stopReason } });
const select = (id, category, currentValue, values) => ({
  id,
  category,
  currentValue,
  options: values.map((value) => ({ value })),
});
const menu = (model, effort) => ({
  configOptions: [select('m', 'model', model, ['p/a', 'p/b']), select('e', 'thought_level', effort, ['low', 'high'])],
});

/** A steered connection with one open session. Each kind of question takes the next of its decisions. */
async function connect(decisions, { name = 'some-agent', opened = menu('p/a', 'low') } = {}) {
  const seen = { events: [], sent: [], printed: [], warnings: [], inputEnded: false };
  const session = await acp.steer({
    command: [name, 'acp'],
    ladder: ['p/a', 'p/b'],
    emit: (event) => seen.events.push(event),
    warn: (text) => seen.warnings.push(text),
    send: (line) => seen.sent.push(line),
    print: (text) => seen.printed.push(JSON.parse(text)),
    endInput: () => Object.assign(seen, { inputEnded: true }),
    decide: async ({ point }) => ({ id: point, action: 'CONTINUE', ...decisions[point]?.shift() }),
  });
  const side = (method) => async (message) => {
    const verdict = session[method]({ jsonrpc: '2.0', ...message });
    await settle();
    return verdict;
  };
  const [editor, agent] = [side('input'), side('decode')];
  const tool = (status) => {
    const update = { sessionUpdate: 'tool_call', toolCallId: 't', title: 'npm test', kind: 'execute', status };
    return agent({ method: 'session/update', params: { ...SESSION, update } });
  };
  const answerLast = (response) => agent({ id: seen.sent.at(-1).id, ...response });
  const receipts = () => seen.events.filter(({ type }) => type === 'receipt').map(({ status }) => status);
  await editor({ id: 1, method: 'session/new', params: { cwd: '/project' } });
  await agent({ id: 1, result: { ...SESSION, ...opened } });
  await editor(PROMPT);
  return { seen, session, editor, agent, tool, answerLast, receipts };
}

test('a nudge cancels and prompts again, and the editor gets one response', async () => {
  const { seen, agent, tool, receipts } = await connect({ step: [NUDGE] });
  await tool('completed');
  expect(seen.sent.at(-1)).toEqual(CANCEL);
  expect(await agent(stopped('cancelled'))).toBe('hidden');
  expect(seen.sent.at(-1).params.prompt).toEqual([{ type: 'text', text: NUDGE.message }]);
  await agent(stopped('end_turn'));
  expect(seen.printed).toEqual([{ jsonrpc: '2.0', ...stopped('end_turn') }]);
  expect(receipts()).toEqual(['applied']);
});

test("the editor's own cancel wins over a nudge", async () => {
  const { seen, editor, agent, tool, receipts } = await connect({ step: [NUDGE] });
  await tool('completed');
  expect(await editor(CANCEL)).toBe('known');
  await agent(stopped('cancelled'));
  expect(seen.sent.filter(({ method }) => method === 'session/prompt')).toHaveLength(1);
  expect(seen.printed).toMatchObject([stopped('cancelled')]);
  expect(receipts()).toEqual(['advisory']);
});

test('a permission request is left to the editor, unless aac has cancelled its turn', async () => {
  const { seen, agent, tool } = await connect({ step: [NUDGE] });
  // The agent's IDs are its own, so this one may equal that of the editor's prompt.
  const request = { id: 7, method: 'session/request_permission', params: SESSION };
  expect(await agent(request)).toBe('known');
  await tool('completed');
  expect(await agent(request)).toBe('hidden');
  expect(seen.sent.at(-1)).toEqual({ jsonrpc: '2.0', id: 7, result: { outcome: { outcome: 'cancelled' } } });
});

test('an agent that forgets a broken turn is cancelled at its next tool call, and given the task again', async () => {
  const { seen, agent, tool } = await connect({ step: [NUDGE] }, { name: 'gemini' });
  await tool('completed');
  expect(seen.sent).not.toContainEqual(CANCEL);
  await tool('in_progress');
  expect(seen.sent.at(-1)).toEqual(CANCEL);
  await agent(stopped('cancelled'));
  expect(seen.sent.at(-1).params.prompt.map(({ text }) => text)).toEqual(['Fix it', NUDGE.message]);
});

test('a rung is applied only when its model and its effort are confirmed', async () => {
  const { seen, answerLast, receipts } = await connect({ start: [{ action: 'RUN_LARGE_MODEL', resource: 'b@high' }] });
  expect(seen.sent.at(-1).params).toEqual({ ...SESSION, configId: 'm', value: 'p/b' });
  expect(await answerLast({ result: menu('p/b', 'low') })).toBe('hidden');
  expect(seen.sent.at(-1).params).toEqual({ ...SESSION, configId: 'e', value: 'high' });
  expect(receipts()).toEqual([]);
  await answerLast({ result: menu('p/b', 'high') });
  expect(receipts()).toEqual(['applied']);
  expect(seen.sent.at(-1)).toMatchObject(PROMPT);
});

test('an agent that cannot switch loses that lever and still gets the prompt', async () => {
  const start = [{ action: 'RUN_SMALL_MODEL', resource: 'p/a' }];
  const { seen, session, answerLast, receipts } = await connect({ start }, { opened: {} });
  await answerLast({ error: { code: -32601, message: 'Method not found' } });
  expect(receipts()).toEqual(['refused']);
  expect(session.levers).toEqual(['nudge', 'stop']);
  expect(seen.sent.at(-1)).toMatchObject(PROMPT);
});

test('a model that rejects the conversation is reported, and the turn goes on with the old one', async () => {
  const step = [
    { action: 'RUN_LARGE_MODEL', resource: 'p/b' },
    { action: 'RUN_SMALL_MODEL', resource: 'p/a' },
  ];
  const { seen, agent, tool, answerLast } = await connect({ step });
  await tool('completed');
  await agent(stopped('cancelled'));
  await answerLast({ result: menu('p/b', 'low') });
  await agent({ id: 7, error: { code: 400, message: 'Invalid signature' } });
  expect(seen.events.find(({ type }) => type === 'outcome')).toMatchObject({ cause: 'conversation_rejected' });
  await answerLast({ result: menu('p/a', 'low') });
  await agent(stopped('end_turn'));
  expect(seen.printed).toMatchObject([stopped('end_turn')]);
});

test("the end of the editor's input waits for a prompt that is held", async () => {
  const { seen, session, answerLast } = await connect({ start: [{ action: 'RUN_LARGE_MODEL', resource: 'p/b' }] });
  expect(session.inputEnded()).toBe(true);
  await settle();
  expect(seen.inputEnded).toBe(false);
  await answerLast({ result: menu('p/b', 'low') });
  expect(seen.sent.at(-1)).toMatchObject(PROMPT);
  expect(seen.inputEnded).toBe(true);
});

test('a stop before the first request answers the editor and sends nothing', async () => {
  const { seen } = await connect({ start: [{ action: 'STOP' }] });
  expect(seen).toMatchObject({ sent: [], printed: [stopped('cancelled')], inputEnded: true });
});

test('an agent that exits in mid-turn leaves a gap, and no response is made up', async () => {
  const { seen, session, tool } = await connect({});
  await tool('in_progress');
  await session.exited({ code: 1 });
  session.finish();
  expect(seen.printed).toEqual([]);
  expect(seen.events.at(-1)).toMatchObject({ type: 'gap' });
});
