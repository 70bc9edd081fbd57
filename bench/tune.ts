import { mkdirSync, writeFileSync } from 'node:fs';
import { longSession } from '../test/history/tuning/sessions.js';
import { type Figure, timeInTurn } from './support/figure.js';
import { AAC, inScratch } from './support/scratch.js';

const SESSIONS = Number(process.env.BENCH_SESSIONS ?? 30);

export default async function measure(): Promise<Figure[]> {
  const [some, many] = [await timeOn(SESSIONS), await timeOn(10 * SESSIONS)];
  const seconds = (...times: number[]) => times.map((ms) => `${(ms / 1000).toFixed(2)} s`).join(', ');
  return [
    ...[some, many].map(({ sessions, tune, first }) => ({
      name: `Tune from ${sessions} sessions`,
      value: tune / first,
      unit: '× their first import',
      atMost: 1,
      detail: seconds(tune, first),
    })),
    {
      name: 'Tune from ten times the history',
      value: many.tune / some.tune,
      unit: '×',
      atMost: 12,
      detail: seconds(many.tune, some.tune),
    },
  ];
}

/** Sessions of 20 to 320 requests with short results, which makes the import as quick as it gets. */
function timeOn(sessions: number) {
  return inScratch(async ({ path, run }) => {
    mkdirSync(path('logs'));
    for (let session = 0; session < sessions; session += 1) {
      const shape = { steps: 20 + ((session * 37) % 300), result: 600, pauseEvery: 25, tool: 'Bash' };
      const lines = longSession(`session-${session}`, shape).map((line) => `${JSON.stringify(line)}\n`);
      writeFileSync(path(`logs/${session}.jsonl`), lines.join(''));
    }
    const [first = 0] = await timeInTurn(1, () => run(process.execPath, AAC, 'import', 'logs'));
    const [tune = 0] = await timeInTurn(3, () => run(process.execPath, AAC, 'tune'));
    return { sessions, first, tune };
  });
}
