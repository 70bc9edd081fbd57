import type { JsonObject } from '../../../protocol/json.js';
import type { Summary } from '../../../protocol/summary.js';
import { type FedRun, openFedRun } from '../../runs/fed-run.js';
import { parseLine } from '../../supervisor/streams/parse-line.js';
import { type Call, HttpError, type Route, type ServerContext, sendJson } from './route.js';

const MAX_OPEN_RUNS = 256;
/** HTTP has no hang-up to tell that a client has died. */
const ABANDONED_MS = 60 * 60 * 1000;

interface OpenRun {
  fed: FedRun;
  expiry: NodeJS.Timeout;
  /** Bodies are taken one after another, so that events keep their order. */
  taken: Promise<unknown>;
}

/** The native protocol for clients that can only make requests: open a run, post its lines, close it. */
export function nativeRoutes(server: ServerContext): Route[] {
  const runs = new Map<string, OpenRun>();
  const close = async ({ fed, expiry, taken }: OpenRun, interrupted: boolean): Promise<Summary> => {
    runs.delete(fed.run.id);
    clearTimeout(expiry);
    await taken;
    return fed.close({ exitCode: null, interrupted });
  };
  server.onClose(() => Promise.all([...runs.values()].map((open) => close(open, true))));

  const named = ({ params }: Call): OpenRun => {
    const open = runs.get(params.run ?? '');
    if (open === undefined) throw new HttpError(404, `no run ${params.run} is open; POST /v1/runs opens one`);
    open.expiry.refresh();
    return open;
  };
  const start = async (call: Call): Promise<void> => {
    if ((await call.text()).trim() !== '') throw new HttpError(400, 'this takes no body; post lines to /v1/runs/RUN');
    if (runs.size >= MAX_OPEN_RUNS)
      throw new HttpError(429, `${MAX_OPEN_RUNS} runs are open; DELETE those that are over`);
    const fed = await openFedRun(await server.runContext(), { source: 'http' });
    const expiry = setTimeout(() => void close(open, true), ABANDONED_MS).unref();
    const open: OpenRun = { fed, expiry, taken: Promise.resolve() };
    runs.set(fed.run.id, open);
    sendJson(call.response.setHeader('location', `/v1/runs/${fed.run.id}`), { run: fed.run.id }, 201);
  };
  const post = async (call: Call): Promise<void> => {
    const lines = linesOf(await call.text());
    const open = named(call);
    const answering = open.taken.then(() => feed(open.fed, lines));
    open.taken = Promise.allSettled([answering]);
    const answers = (await answering).map((answer) => `${JSON.stringify({ aac: 1, ...answer })}\n`);
    call.response.writeHead(200, { 'content-type': 'application/x-ndjson' }).end(answers.join(''));
  };

  const routes: Route[] = [
    { method: 'POST', path: '/v1/runs', handle: start },
    { method: 'POST', path: '/v1/runs/:run', handle: post },
    { method: 'GET', path: '/v1/runs/:run', handle: (call) => sendJson(call.response, named(call).fed.run.summary()) },
    {
      method: 'DELETE',
      path: '/v1/runs/:run',
      handle: async (call) => sendJson(call.response, await close(named(call), false)),
    },
  ];
  return routes.map((route) => ({ ...route, access: 'token' }));
}

/** A body is taken whole or not at all, so that the client can mend it and send it again. */
function linesOf(body: string): JsonObject[] {
  return body.split('\n').flatMap((text, index) => {
    const line = parseLine(text);
    if (line === 'blank') return [];
    if (typeof line === 'object' && line.aac === 1) return [line];
    throw new HttpError(400, `line ${index + 1} is not a JSON object with "aac":1, so no line was taken`);
  });
}

async function feed(fed: FedRun, lines: readonly JsonObject[]): Promise<object[]> {
  const answers: object[] = [];
  for (const line of lines) {
    if (line.type === 'decide') answers.push({ type: 'decision', ...(await fed.decide(line)) });
    else if (line.type === 'fetch')
      answers.push({ type: 'experience', id: line.id, experience: fed.fetch(line.experience) ?? null });
    else fed.emit(line);
    await fed.run.backlog();
  }
  return answers;
}
