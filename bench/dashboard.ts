import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { sum } from '../src/tasks/learning/statistics.js';
import type { Figure } from './support/figure.js';
import { growingStore } from './support/growing-store.js';
import { AAC, inScratch } from './support/scratch.js';

const RUNS = Number(process.env.BENCH_RUNS ?? 1000);
/** Enough new runs that both stores fill their newest block of runs about once. */
const ROUNDS = 101;

/** What each page asks for. The search is a new one in each round. */
const PAGES: Record<string, (round: number) => string[]> = {
  'The overview': () => ['/api/overview?days=30', '/api/runs?limit=7'],
  "The overview's parts and tuning": () => ['/api/context?days=30'],
  'The list of runs': () => ['/api/runs', '/api/overview'],
  "A model's runs, dearest first": () => ['/api/runs?model=claude-haiku-4-5&days=30&sort=cost', '/api/overview'],
  'A search': (round) => [`/api/runs?search=chore+${round % 10}`, '/api/overview'],
  'A run': () => ['/api/runs/last'],
  '/metrics': () => ['/metrics'],
};

/**
 * Both stores span the same 30 days, and a run is added before each round, so no answer is simply the last one again.
 * The figure is a mean, which counts the rounds in which an estimate is made anew.
 */
export default function measure(): Promise<Figure[]> {
  return inScratch(async ({ path, env }) => {
    const sides = [RUNS, 10 * RUNS].map((runs) => {
      const home = path(`home${runs}`);
      const store = growingStore(home, runs);
      const server = spawn(process.execPath, [AAC, 'serve', '--port', '0', '--json'], {
        env: { ...env, AAC_HOME: home },
      });
      const url = once(server.stdout, 'data').then(([line]) => JSON.parse(String(line)).url as string);
      return { store, server, url, times: Object.values(PAGES).map((): number[] => []) };
    });
    try {
      for (let round = 0; round <= ROUNDS; round += 1) {
        for (const { store, url, times } of sides) {
          store.addWork();
          for (const [page, routesAt] of Object.values(PAGES).entries())
            times[page].push(await timeOf(await url, routesAt(round)));
        }
      }
    } finally {
      for (const { store, server } of sides) {
        store.close();
        server.kill();
      }
    }
    return Object.keys(PAGES).map((name, page) => {
      const [few, many] = sides.map(({ times }) => ({
        first: times[page][0],
        later: sum(times[page].slice(1)) / ROUNDS,
      }));
      const detail = `${many.later.toFixed(1)} ms, ${few.later.toFixed(1)} ms; first ${many.first.toFixed(0)} ms, ${few.first.toFixed(0)} ms`;
      return { name: `${name}, at ten times the runs`, value: many.later / few.later, unit: '×', atMost: 2, detail };
    });
  });
}

async function timeOf(url: string, routes: string[]): Promise<number> {
  const began = performance.now();
  for (const route of routes) {
    const response = await fetch(url + route);
    const text = await response.text();
    if (!response.ok || text.startsWith('{"unreadable"')) throw new Error(`${route}: ${text}`);
  }
  return performance.now() - began;
}
