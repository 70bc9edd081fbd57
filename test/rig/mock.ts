import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { type JsonObject, parseObject } from '../../protocol/json.js';
import type { AgentCli } from './agents/agent-cli.js';
import type { Answer, Dialect, Question } from './dialects/dialect.js';
import { playScenario, type Reply, type Scenario, type Usage } from './scenario.js';

/** One model request, in the same form for every API. */
export interface MockRequest {
  /** A side call offers no tools: it asks for a title or a route, or probes a model. */
  kind: 'step' | 'side';
  model: string;
  /** Which of the CLI's two test models it is. */
  size?: 'small' | 'large';
  effort?: string;
  /** The names of the tools on offer. */
  tools: string[];
  /** Every string in the conversation, one a line. */
  text: string;
  /** The same for the messages before the model's first. */
  prompt: string;
  body: JsonObject;
  /** `performance.now()` on arrival. */
  at: number;
  status: number | 'pending' | 'hung_up' | 'cut';
  /** Present once the whole answer is sent. */
  usage?: Usage;
}

export interface Mock {
  /** Every request so far, logged on arrival. */
  requests: MockRequest[];
  play(scenario: Scenario): void;
  close(): void;
}

/** A scripted provider. It listens on a unix socket, which a network namespace can reach. */
export async function startMock(cli: AgentCli, socket: string): Promise<Mock> {
  const { dialect } = cli;
  const requests: MockRequest[] = [];
  let choose = playScenario({});
  let steps = 0;

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = incoming.url?.split('?')[0] ?? '';
    const body = parseObject(await readText(incoming));
    const question = body && dialect.read(path, body);
    if (!question) {
      const other = dialect.other?.(path);
      return sendJson(response, other ? 200 : 404, other ?? dialect.error({ status: 404, message: 'Not mocked.' }));
    }
    const request = describe(cli, question, body);
    requests.push(request);
    const reply = choose(request);
    const usage = usageOf(reply, request.kind === 'step' ? ++steps : 0, dialect);
    const calls = [...[reply.shell ?? []].flat().map(cli.shellCall), ...(reply.tools ?? [])];
    const final = calls.length === 0 ? cli.finalCall?.(reply.text ?? '') : undefined;
    if (final && question.tools.includes(final.name)) calls.push(final);
    const answer = { id: randomBytes(6).toString('hex'), question, text: reply.text, thought: reply.thought };
    response.on('close', () => {
      if (request.status === 'pending') request.status = 'hung_up';
    });
    request.status = await send(response, dialect, reply, { ...answer, calls, usage });
    if (request.status === 200) request.usage = usage;
  }

  const server = createServer({ keepAliveTimeout: 0 }, (incoming, response) => {
    serve(incoming, response).catch((error) => {
      // A client may be killed in the middle of its request. Any other failure is the test's.
      if (incoming.complete) throw error;
    });
  });
  await once(server.listen(socket), 'listening');
  return {
    requests,
    play(scenario) {
      choose = playScenario(scenario);
      steps = 0;
    },
    close: () => server.close().closeAllConnections(),
  };
}

/** What the provider served in these requests. */
export function totalUsage(requests: readonly MockRequest[]): Usage {
  const sum = (bucket: keyof Usage) => requests.reduce((total, { usage }) => total + (usage?.[bucket] ?? 0), 0);
  return {
    input: sum('input'),
    cache_read: sum('cache_read'),
    cache_write: sum('cache_write'),
    output: sum('output'),
    reasoning: sum('reasoning'),
  };
}

function describe(cli: AgentCli, { model, effort, tools, messages }: Question, body: JsonObject): MockRequest {
  const spoke = messages.findIndex(({ role, type }) => /^(assistant|model)$|_call$/.test(String(role ?? type)));
  return {
    kind: tools.length > 0 ? 'step' : 'side',
    model,
    size: (['small', 'large'] as const).find((size) => model.includes(cli[size].replace(/.*[/:]/, ''))),
    effort,
    tools,
    text: strings(messages).join('\n'),
    prompt: strings(spoke === -1 ? messages : messages.slice(0, spoke)).join('\n'),
    body,
    at: performance.now(),
    status: 'pending',
  };
}

function strings(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(strings) : [];
}

/** Different at every step, so that a sum which repeats or drops one cannot match by luck. Step 0 is a side call. */
function usageOf(reply: Reply, step: number, { reports }: Dialect): Usage {
  const none = { input: 0, cache_read: 0, cache_write: 0, output: 0, reasoning: 0 };
  const usual =
    step === 0
      ? { input: 50, output: 5 }
      : {
          input: 1000 + 11 * step,
          cache_read: 900 * (step - 1),
          cache_write: 300 + 3 * step,
          output: 50 + 7 * step,
          reasoning: 10 + step,
        };
  const usage = { ...none, ...(reply.usage ?? usual) };
  return {
    ...usage,
    cache_write: reports.cache_write ? usage.cache_write : 0,
    reasoning: reports.reasoning ? usage.reasoning : 0,
  };
}

async function send(
  response: ServerResponse,
  dialect: Dialect,
  reply: Reply,
  answer: Answer,
): Promise<MockRequest['status']> {
  await reply.until;
  if (reply.delayMs) await sleep(reply.delayMs, undefined, { ref: false });
  if (response.destroyed) return 'hung_up';
  if (reply.error || !answer.question.stream) {
    const status = reply.error?.status ?? 200;
    const body = reply.error
      ? dialect.error({ message: 'A scripted failure.', ...reply.error })
      : dialect.whole(answer);
    sendJson(response, status, body, reply.headers);
    return status;
  }
  const frames = dialect.frames(answer).map(serverSentEvent);
  const last = frames.pop();
  response.writeHead(200, { 'content-type': 'text/event-stream', 'request-id': `req_${answer.id}`, ...reply.headers });
  for (const frame of frames) response.write(frame);
  if (reply.tailMs) await sleep(reply.tailMs, undefined, { ref: false });
  if (response.destroyed) return 'hung_up';
  response.end(reply.cut ? undefined : last);
  return reply.cut ? 'cut' : 200;
}

function serverSentEvent(frame: JsonObject | string): string {
  if (typeof frame === 'string') return `data: ${frame}\n\n`;
  return `${frame.type ? `event: ${frame.type}\n` : ''}data: ${JSON.stringify(frame)}\n\n`;
}

function sendJson(response: ServerResponse, status: number, body: object, headers?: Record<string, string>): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}
