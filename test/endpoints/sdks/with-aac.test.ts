import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { withAac } from '../../../src/endpoints/sdks/sdk-ai.entry.js';
import { createRuntime } from '../../../src/index.js';
import { ROOT, sandbox } from '../../support/aac.js';

// The real SDKs are in test/agents/sdks. These stand-ins do what a mock provider cannot make them do.
const usage = { inputTokens: { total: 10 }, outputTokens: { total: 1 } };
const model = (modelId, methods = {}) => ({
  specificationVersion: 'v4',
  provider: 'mock',
  modelId,
  doGenerate: async () => ({ content: [{ type: 'text', text: modelId }], usage }),
  ...methods,
});
const prompt = (text) => [{ role: 'user', content: [{ type: 'text', text }] }];
const newRun = (settings = {}) => createRuntime({ ledger: false, settings });

/** A program that makes one request, on the built package and this Node. */
function program(box, ending = '') {
  const source = `
    import { withAac } from '${pathToFileURL(join(ROOT, 'dist/sdk-ai.js'))}';
    const doGenerate = async () => ({ content: [], usage: ${JSON.stringify(usage)} });
    await withAac({ provider: 'mock', modelId: 'small', doGenerate }).doGenerate({ prompt: [] });
    process.stdout.write('answered');
    ${ending}`;
  return [process.execPath, box.write('agent.mjs', source)];
}
const runAlone = (box, [node, file], env = {}) =>
  execa(node, [file], { cwd: box.cwd, env: { ...box.env, ...env }, extendEnv: false });

test.for([
  ['openai/gpt-5', 'takes model objects, and was given a value of type string'],
  [[], 'at least one model'],
  [[model('same'), model('same')], 'a different ID for each model'],
  [model('old', { specificationVersion: 'v2' }), 'AI SDK 6 or later, and old has specification v2'],
])('names what is wrong with the models %j', async ([models, message]) => {
  const run = await newRun();
  expect(() => withAac(models, { run })).toThrow(message);
});

test('escalates only the turn that is in a loop, of two that run at once', async () => {
  let calls = 0;
  const small = model('small', {
    async doGenerate({ prompt: [first, ...rest] }) {
      const n = first.content[0].text === 'stuck' ? 0 : rest.length;
      const call = { type: 'tool-call', toolCallId: `c${++calls}`, toolName: 'read', input: `{"n":${n}}` };
      return { content: [n < 8 ? call : { type: 'text', text: 'small' }], usage };
    },
  });
  const guarded = withAac([small, model('large')], { run: await newRun() });
  async function turn(text) {
    for (const messages = prompt(text); messages.length < 20; ) {
      const [part] = (await guarded.doGenerate({ prompt: messages })).content;
      if (part.type === 'text') return part.text;
      const output = { type: 'text', value: part.input };
      messages.push({ role: 'tool', content: [{ type: 'tool-result', toolCallId: part.toolCallId, output }] });
    }
  }
  expect(await Promise.all([turn('stuck'), turn('busy')])).toEqual(['large', 'small']);
});

test("passes on the provider's own error, and counts a stream that failed or was cancelled as unknown", async () => {
  const error = new Error('The connection was lost.');
  const parts = [{ type: 'error', error }, { type: 'finish' }];
  const failing = model('small', {
    doGenerate: () => Promise.reject(error),
    doStream: async () => ({ stream: ReadableStream.from(parts) }),
  });
  const ways = [
    (guarded) => expect(guarded.doGenerate({ prompt: [] })).rejects.toBe(error),
    async (guarded) => (await guarded.doStream({ prompt: [] })).stream.cancel(),
    async (guarded) => {
      const seen = [];
      for await (const part of (await guarded.doStream({ prompt: [] })).stream) seen.push(part);
      expect(seen).toEqual(parts);
    },
  ];
  for (const way of ways) {
    const run = await newRun();
    await way(withAac(failing, { run }));
    expect(await run.close()).toMatchObject({ status: 'failed', tokens: { complete: false } });
  }
});

test('throws at a limit, in the run that it was given and in no other', async () => {
  const settings = { limits: { max_tokens: 11 } };
  const [spent, other] = [await newRun(settings), await newRun(settings)].map((run) => withAac(model('m'), { run }));
  await spent.doGenerate({ prompt: prompt('one') });
  const stop = { name: 'AacStopError', reason: 'max_tokens' };
  await expect(spent.doGenerate({ prompt: prompt('two') })).rejects.toMatchObject(stop);
  await expect(other.doGenerate({ prompt: prompt('two') })).resolves.toMatchObject({ usage });
});

test('is in the ledger, and in the summary of a proxy, though the program exits at once', async () => {
  const box = sandbox();
  const command = program(box, 'process.exit(0)');
  expect(await runAlone(box, command)).toMatchObject({ stdout: 'answered', stderr: '' });
  const tokens = { input: 10, output: 1 };
  expect((await box.json(['status'])).runs).toMatchObject([{ tokens }]);
  expect(await box.proxy(['--', ...command])).toMatchObject({
    stdout: 'answered',
    summary: { tokens: { ...tokens, complete: true } },
  });
});

test('is listed as stopped, with a short report, when the program does not catch the stop', async () => {
  const box = sandbox();
  box.write('aac.yaml', 'limits: {max_tokens: 11}');
  const again = `await withAac({ provider: 'mock', modelId: 'small', doGenerate }).doGenerate({ prompt: [] })`;
  const { exitCode, stderr } = await runAlone(box, program(box, again)).catch((failure) => failure);
  expect({ exitCode, stderr }).toEqual({
    exitCode: 1,
    stderr: expect.stringContaining('stopped the agent: max_tokens'),
  });
  expect(stderr.length).toBeLessThan(2000);
  expect((await box.json(['status'])).runs).toMatchObject([{ status: 'stopped', stop_reason: 'max_tokens' }]);
});

test('goes on when the ledger cannot be opened, when the proxy is gone, and when aac is turned off', async () => {
  const box = sandbox();
  const command = program(box);
  const file = box.write('file', '');
  for (const env of [{ AAC_HOME: file }, { AAC_PROTOCOL: '1', AAC_SOCKET: file }, { AAC_DISABLE: '1' }])
    expect((await runAlone(box, command, env)).stdout).toBe('answered');
  expect((await box.json(['status'])).runs).toEqual([]);
});
