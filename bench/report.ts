import { toTokens } from '../protocol/tokens.js';
import type { Charge } from '../src/controller/meter.js';
import { createState } from '../src/controller/state.js';
import { openLedger } from '../src/store/ledger-writer.js';
import { createLatencies } from '../src/supervisor/loop/latency.js';
import { summarise } from '../src/supervisor/loop/summarise.js';
import { type Figure, timeInTurn } from './support/figure.js';
import { AAC, inScratch } from './support/scratch.js';

const RUNS = 500;
const EVENTS = Number(process.env.BENCH_EVENTS ?? 1_000_000);
const EVENTS_IN_A_STEP = 3;
const STEP_MS = 5000;

/** The larger store's runs have ten times the events and requests, and last ten times as long. */
export default function measure(): Promise<Figure[]> {
  return inScratch(async ({ path, run }) => {
    const sides = [EVENTS / 10, EVENTS].map((events) => {
      const home = path(`home${events}`);
      fill(home, events);
      return () => run('env', `AAC_HOME=${home}`, process.execPath, AAC, 'report');
    });
    const [few, many] = await timeInTurn(5, ...sides);
    const detail = `${many.toFixed(0)} ms, ${few.toFixed(0)} ms`;
    return [
      { name: `Report over ${EVENTS} events and a tenth of them`, value: many / few, unit: '×', atMost: 2, detail },
    ];
  });
}

function fill(home: string, events: number): void {
  const ledger = openLedger(home);
  const lines = { total: 0, foreign: 0, malformed: 0, oversize: 0 };
  const progress = { state: createState(), events: 0, lines, latencies: createLatencies(), warnings: [] };
  const tokens = toTokens({ input: 9, cache_read: 20_000, cache_write: 700, output: 200 });
  for (let index = 0; index < RUNS; index += 1) {
    const [id, startedAt] = [`run-${index}`, Date.UTC(2026, 0, 1) + index * 10_000_000];
    const spend = Array.from({ length: events / RUNS / EVENTS_IN_A_STEP }, (_, step): Charge => {
      const waste = step % 20 === 19 ? ({ kind: 'loop', share: 1 } as const) : undefined;
      const cost = { usd: 0.01, basis: 'estimated' } as const;
      const [ts, model] = [startedAt + step * STEP_MS, `model-${index % 3}`];
      return { ts, account: id, model, request: `request-${step}`, remainder: false, tokens, ...cost, waste };
    });
    const event = { type: 'usage', ts: startedAt, ...tokens };
    ledger.write({
      run: { id, source: 'proxy', cwd: `/projects/${index % 8}`, startedAt },
      events: [[1, JSON.stringify(new Array(events / RUNS).fill(event))]],
      decisions: [],
      receipts: [],
      spend,
      summary: summarise(id, progress, { exitCode: 0 }, 0),
      isLast: true,
      now: startedAt + spend.length * STEP_MS,
    });
  }
  ledger.close();
}
