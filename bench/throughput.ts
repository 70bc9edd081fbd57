import { type Figure, timeInTurn } from './support/figure.js';
import { inScratch, type Scratch } from './support/scratch.js';
import { DIALECTS, ONLY_LOGS, REALISTIC, SMALL, WITH_TICKS, writeStream } from './support/streams.js';

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3);
/** The least that any Node program must do to read such a stream. */
const SPLIT_AND_PARSE = `let rest = '';
  require('fs').createReadStream('stream', 'utf8').on('data', (text) => {
    const lines = (rest + text).split('\\n');
    rest = lines.pop();
    for (const line of lines) JSON.parse(line);
  });`;

export default function measure(): Promise<Figure[]> {
  return inScratch(async (scratch) => {
    const figures: Figure[] = [];
    for (const [name, dialect] of Object.entries(DIALECTS)) {
      writeStream(scratch.path('stream'), dialect, REALISTIC, { bytes: 200e6 });
      figures.push(...(await againstJq(scratch, `200 MB of realistic events, ${name}`, 2)));
    }
    writeStream(scratch.path('stream'), DIALECTS.native, REALISTIC, { bytes: 200e6 }, ONLY_LOGS);
    figures.push(...(await againstJq(scratch, '200 MB with a time on every line, native')));
    writeStream(scratch.path('stream'), DIALECTS.native, REALISTIC, { bytes: 200e6 }, WITH_TICKS);
    figures.push(...(await againstJq(scratch, '200 MB with a tick mark on each line of a log, native')));
    writeStream(scratch.path('stream'), DIALECTS.native, SMALL, { lines: 1e6 });
    return [...figures, ...(await againstJq(scratch, 'A million small events'))];
  });
}

async function againstJq({ run, proxy }: Scratch, name: string, atLeast?: number): Promise<Figure[]> {
  let megabytes = 0;
  const [ours, jq, bare] = await timeInTurn(
    ROUNDS,
    () => {
      megabytes = Math.max(megabytes, proxy('stream').megabytes);
    },
    () => run('jq', '-c', '.', 'stream'),
    () => run(process.execPath, '-e', SPLIT_AND_PARSE),
  );
  const detail = `${Math.round(ours)} ms, bare split and parse ${(jq / bare).toFixed(1)} ×`;
  return [
    { name, value: jq / ours, unit: '× the speed of jq', atLeast, detail },
    { name: `${name}: peak memory`, value: megabytes, unit: 'MB', atMost: 250 },
  ];
}
