import { join } from 'node:path';
import { expect, test } from 'vitest';
import { AAC, ndjson, sandbox, until } from '../../support/aac.js';
import { call, end, event, goal, hello, nodeAgent, usage } from '../../support/native.js';
import { FIX, project, WRONG } from '../../tasks/project.js';
import { collector } from './collector.js';

const ON = { enabled: true, flush_timeout: '1m' };
const [TRACE, PARENT] = ['0af7651916cd43dd8448eb211c80319c', 'b7ad6b7169203331'];
const STREAM = ndjson(
  hello({ agent: 'mine' }),
  goal('private goal'),
  usage({ model: 'gpt-5', request: 'r1', input: 10, output: 1 }),
  ...call({ command: 'private command' }, { ok: false, output: 'private output' }),
  usage({ model: 'gpt-5', request: 'r1', input: 10, cache_read: 200, cache_write: 3000, output: 40, cost_usd: 0.25 }),
  usage({ model: 'homemade', input: 5, output: 2 }),
  event('message', { text: 'private answer' }),
  end(),
);

function traced(telemetry: object = ON) {
  const box = sandbox();
  box.write(join(box.home, 'aac.yaml'), JSON.stringify({ telemetry }));
  box.write('stream', STREAM);
  return box;
}

test('a run arrives as GenAI spans under TRACEPARENT, with each request once and no content', async () => {
  const otlp = await collector();
  const env = {
    ...otlp.env,
    TRACEPARENT: `00-${TRACE}-${PARENT}-01`,
    OTEL_SERVICE_NAME: 'nightly',
    OTEL_EXPORTER_OTLP_HEADERS: 'x-team=blue',
  };
  const { summary, stderr } = await traced().proxy(['--', 'sh', '-c', 'cat stream; echo $TRACEPARENT >&2'], { env });
  const spans = otlp.spans().sort((a, b) => a.name.localeCompare(b.name));
  expect(spans.map(({ name }) => name)).toEqual([
    'chat gpt-5',
    'chat homemade',
    'execute_tool bash',
    'invoke_agent mine',
  ]);
  const [chat, unpriced, tool, agent] = spans;
  expect(agent).toMatchObject({ traceId: TRACE, parentSpanId: PARENT, resource: { 'service.name': 'nightly' } });
  for (const child of [chat, unpriced, tool]) {
    expect(child).toMatchObject({ traceId: TRACE, parentSpanId: agent.spanId });
    const times = [agent.startTimeUnixNano, child.startTimeUnixNano, child.endTimeUnixNano, agent.endTimeUnixNano];
    expect(times).toEqual(times.toSorted());
  }
  expect(chat.attributes).toMatchObject({
    'gen_ai.operation.name': 'chat',
    'gen_ai.provider.name': 'openai',
    'gen_ai.usage.input_tokens': 3210,
    'gen_ai.usage.cache_read.input_tokens': 200,
    'gen_ai.usage.output_tokens': 40,
    'aac.cost.usd': 0.25,
  });
  expect(unpriced.attributes['aac.cost.usd']).toBeUndefined();
  expect(tool).toMatchObject({ status: { code: 2 }, attributes: { 'gen_ai.tool.name': 'bash' } });
  expect(agent.attributes).toMatchObject({
    'aac.run': summary.run,
    'gen_ai.usage.input_tokens': 3215,
    'aac.cost.basis': 'partial',
  });
  expect(agent.events.map((decision: Record<string, string>) => decision['aac.decision.action'])).toEqual([
    'CONTINUE',
    'DONE',
  ]);
  expect(stderr).toContain(`00-${TRACE}-${agent.spanId}-01`);
  expect(otlp.requests[0]).toMatchObject({ url: '/v1/traces', headers: { 'x-team': 'blue' } });
  expect(JSON.stringify(spans)).not.toContain('private');
});

test('protobuf is the default, and content is sent on request', async () => {
  const otlp = await collector();
  const env = { ...otlp.env, OTEL_EXPORTER_OTLP_PROTOCOL: undefined };
  await traced({ ...ON, content: true }).proxy(['--', 'cat', 'stream'], { env });
  expect(otlp.requests[0]?.headers['content-type']).toBe('application/x-protobuf');
  for (const text of ['invoke_agent mine', 'private goal', 'private command', 'private output'])
    expect(Buffer.concat(otlp.requests.map(({ body }) => body)).includes(text)).toBe(true);
});

test("a nested aac, and a task's attempts, are children of their run", async () => {
  const otlp = await collector();
  const task = project({ small: [WRONG], large: [FIX] }, { settings: { telemetry: ON } });
  const nested = [process.execPath, AAC, 'run', ...task.usual([])];
  expect((await task.proxy(['--', ...nested], { env: otlp.env })).exitCode).toBe(0);
  const agents = otlp.spans().filter(({ name }) => name.startsWith('invoke_agent'));
  const childrenOf = (id?: string) => agents.filter(({ parentSpanId }) => parentSpanId === id);
  const [outer, ...otherRoots] = childrenOf(undefined);
  const [inner, ...otherTasks] = childrenOf(outer.spanId);
  expect([otherRoots, otherTasks]).toEqual([[], []]);
  expect(childrenOf(inner.spanId).length).toBe(task.calls().length);
});

test('a collector that never answers holds up no decision, and the run still ends', async () => {
  const otlp = await collector({});
  const box = traced({ enabled: true, flush_timeout: '100ms' });
  const agent = nodeAgent(`
    const { existsSync } = await import('node:fs');
    say({ type: 'hello' });
    say({ type: 'tool', name: 'bash' });
    say({ type: 'tool_result', ok: true });
    while (!existsSync('go')) await sleep(20);
    await ask();
    process.exitCode = 7;`);
  const env = { ...otlp.env, OTEL_BSP_SCHEDULE_DELAY: '1', OTEL_EXPORTER_OTLP_TIMEOUT: '600000' };
  const { result } = box.startProxy(['--', ...agent], { env });
  await until(() => otlp.requests.length > 0);
  box.write('go', '');
  const { exitCode, summary } = await result;
  expect([exitCode, summary.warnings]).toEqual([7, [expect.stringContaining('telemetry.flush_timeout')]]);
});

test.each([
  [{}, 'some spans were not sent'],
  [{ OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' }, 'the OTLP protocol is grpc'],
])('a collector that refuses, or cannot be used, is one warning: %j', async (variables, warning) => {
  const env = { ...(await collector({ status: 400 })).env, ...variables };
  const { exitCode, stdout, summary } = await traced().proxy(['--', 'cat', 'stream'], { env });
  expect([exitCode, stdout, summary.warnings]).toEqual([0, STREAM, [expect.stringContaining(warning)]]);
});

test("nothing is sent for an untrusted project's settings, a disabled SDK or an unsampled parent", async () => {
  const otlp = await collector();
  const untrusted = traced({});
  untrusted.write('aac.yaml', JSON.stringify({ telemetry: ON, team: { share_experience: true } }));
  const { stderr } = await untrusted.proxy(['--', 'cat', 'stream'], { env: otlp.env });
  expect(stderr).toMatch(/not trusted, so team.share_experience, telemetry.enabled/);
  for (const variables of [{ OTEL_SDK_DISABLED: 'true' }, { TRACEPARENT: `00-${TRACE}-${PARENT}-00` }])
    expect((await traced().proxy(['--', 'cat', 'stream'], { env: { ...otlp.env, ...variables } })).exitCode).toBe(0);
  expect(otlp.requests).toEqual([]);
});
