import * as z from 'zod';
import { WASTE_KINDS } from '../../history/reports/types.js';
import { tunableHarnesses } from '../../history/tuning/tune.js';
import { targetNames } from '../../setup/stack/place.js';
import { withRealFix } from '../../tasks/trials/answer/diffs.js';
import { type Call, HttpError, type Route, type ServerContext, sendJson } from '../server/route.js';
import { sendAsset } from './assets.js';
import { evaluate } from './evaluate.js';
import { streamEvents } from './event-stream.js';
import { lastDays } from './queries/overview.js';
import type { SpendFilter } from './queries/run-list.js';
import { readerThread } from './reader-thread.js';
import type { Reply } from './store-reader.js';

const MAX_STREAMS = 64;
const MAX_DAYS = 3660;
const ORDERS = ['newest', 'cost'] as const;
const RUNS = { byDefault: 50, atMost: 200 };

/** The page and its API. They only observe, and the page's own files hold no data. */
export function dashboardRoutes(server: ServerContext): Route[] {
  // A thread each, so that a long timeline holds up neither the other pages nor live updates.
  const [read, readRun, readNews] = [readerThread(server), readerThread(server), readerThread(server)];
  const readContext = readerThread(server);
  let streams = 0;

  const stream = async ({ request, response, url }: Call): Promise<void> => {
    const resumeAt = request.headers['last-event-id'];
    const after = resumeAt ? wholeNumber('Last-Event-ID', String(resumeAt)) : numberIn(url, 'after');
    if (streams >= MAX_STREAMS) throw new HttpError(429, `${MAX_STREAMS} event streams are open; close some`);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    if (request.method === 'HEAD') return void response.end();
    streams += 1;
    await streamEvents(response, readNews, after).finally(() => {
      streams -= 1;
    });
  };

  return [
    { method: 'GET', path: '/', access: 'anyone', handle: ({ response }) => sendAsset(response, 'index.html') },
    {
      method: 'GET',
      path: '/assets/:name',
      access: 'anyone',
      handle: ({ response, params }) => sendAsset(response, params.name ?? ''),
    },
    query('/api/overview', ({ url }) => read('overview', { days: numberIn(url, 'days', 1, MAX_DAYS) })),
    query('/api/context', async ({ url }) => {
      const days = numberIn(url, 'days', 1, MAX_DAYS);
      const { home, prices, bridges, env } = await server.runContext();
      const harnesses = await tunableHarnesses(bridges, env);
      return readContext('contextCosts', { days, home, configured: prices.configured, harnesses });
    }),
    query('/api/runs', ({ url }) =>
      read('runList', {
        filter: filterIn(url),
        sort: oneOf(url, 'sort', ORDERS) ?? 'newest',
        search: url.searchParams.get('search')?.trim() ?? '',
        offset: numberIn(url, 'offset') ?? 0,
        limit: numberIn(url, 'limit', 1, RUNS.atMost) ?? RUNS.byDefault,
      }),
    ),
    query('/api/runs/:run', ({ url, params }) =>
      readRun('batchOrRun', { home: server.loaded.home, name: params.run ?? '', from: numberIn(url, 'from') }),
    ),
    query('/api/trials', ({ url }) => readRun('trialView', { id: url.searchParams.get('trial') ?? undefined })),
    query('/api/trials/:trial/:commit', async ({ params: { trial = '', commit = '' } }) => {
      const reply = await readRun('trialDiffs', { id: trial, commit });
      return 'value' in reply ? { value: await withRealFix(reply.value, (await server.runContext()).env) } : reply;
    }),
    query('/api/skill-targets', async () => ({ value: { targets: targetNames(await server.runContext()) } })),
    { method: 'GET', path: '/api/events', handle: stream },
    {
      method: 'POST',
      path: '/api/decision',
      handle: async ({ response, json }) => sendJson(response, await evaluate(server, await json())),
    },
  ];
}

function query(path: string, ask: (call: Call) => Promise<Reply>): Route {
  return {
    method: 'GET',
    path,
    async handle(call) {
      const reply = await ask(call);
      if ('missing' in reply) throw new HttpError(404, reply.missing);
      sendJson(call.response, 'value' in reply ? reply.value : reply);
    },
  };
}

function filterIn(url: URL): SpendFilter {
  const [day, model, project, agent] = ['day', 'model', 'project', 'agent'].map(
    (name) => url.searchParams.get(name) ?? undefined,
  );
  const period = day === undefined ? lastDays(numberIn(url, 'days', 1, MAX_DAYS)) : wholeDay(day);
  return { ...period, model, project, agent, waste: oneOf(url, 'waste', WASTE_KINDS) };
}

function wholeDay(day: string): SpendFilter {
  if (!z.iso.date().safeParse(day).success) {
    throw new HttpError(400, `day: expected a date such as 2026-01-31, not ${JSON.stringify(day)}`);
  }
  const midnight = new Date(`${day}T00:00`);
  return { since: midnight.getTime(), until: midnight.setHours(24) };
}

function oneOf<Choice extends string>(url: URL, name: string, choices: readonly Choice[]): Choice | undefined {
  const text = url.searchParams.get(name);
  const choice = choices.find((known) => known === text);
  if (text === null || choice) return choice;
  throw new HttpError(400, `${name}: expected one of ${choices.join(', ')}, not ${JSON.stringify(text)}`);
}

function numberIn(url: URL, name: string, min?: number, max?: number): number | undefined {
  const text = url.searchParams.get(name);
  return text === null ? undefined : wholeNumber(name, text, min, max);
}

function wholeNumber(name: string, text: string, min = 0, max = Number.MAX_SAFE_INTEGER): number {
  if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  const range = max === Number.MAX_SAFE_INTEGER ? '' : ` from ${min} to ${max}`;
  throw new HttpError(400, `${name}: expected a whole number${range}, not ${JSON.stringify(text)}`);
}
