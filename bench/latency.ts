import { readFileSync, writeFileSync } from 'node:fs';
import { type Figure, median, timeInTurn } from './support/figure.js';
import { AAC, inScratch } from './support/scratch.js';

/** Asks one question at a time, and writes the median round trip in microseconds to a file. */
const ASKER = `
  const times = [];
  let sent;
  const ask = () => {
    sent = performance.now();
    process.stdout.write(JSON.stringify({ aac: 1, type: 'decide', id: times.length }) + '\\n');
  };
  process.stdin.on('data', (answer) => {
    JSON.parse(answer);
    if (times.push(performance.now() - sent) < 10000) return ask();
    require('fs').writeFileSync('median', String(1000 * times.sort((a, b) => a - b)[5000]));
    process.exit();
  });
  ask();`;
const ECHO = `
  const child = require('child_process').spawn(process.execPath, ['asker.cjs']);
  child.stdout.on('data', (line) => child.stdin.write(line));`;

export default function measure(): Promise<Figure[]> {
  return inScratch(async ({ path, run }) => {
    const node = process.execPath;
    writeFileSync(path('asker.cjs'), ASKER);
    const roundTrip = (...command: string[]) => {
      run(...command);
      return Number(readFileSync(path('median'), 'utf8'));
    };
    const rounds = [1, 2, 3, 4, 5].map(() => [
      roundTrip(node, AAC, 'proxy', '--models', 'small,large', '--', node, 'asker.cjs'),
      roundTrip(node, '-e', ECHO),
    ]);
    const [ours, echo] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
    const [start, bare] = await timeInTurn(
      21,
      () => run(node, AAC, 'proxy', '--', 'true'),
      () => run(node, '-e', '0'),
    );
    return [
      {
        name: 'decide round trip over stdio, p50',
        value: ours / echo,
        unit: '× a bare echo',
        atMost: 4,
        detail: `${ours.toFixed(0)} µs, ${echo.toFixed(0)} µs`,
      },
      {
        name: 'aac proxy -- true',
        value: start / bare,
        unit: '× node -e 0',
        atMost: 5.5,
        detail: `${start.toFixed(0)} ms, ${bare.toFixed(0)} ms`,
      },
    ];
  });
}
