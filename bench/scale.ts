import { type Figure, timeInTurn } from './support/figure.js';
import { inScratch } from './support/scratch.js';
import { DIALECTS, REALISTIC, writeStream } from './support/streams.js';

/** The second side has ten times the events, and adds them to a store that has grown ten times as fast. */
export default function measure(): Promise<Figure[]> {
  return inScratch(async ({ path, proxy }) => {
    const peaks = [0, 0];
    const sizes = [64_000, 640_000].map((lines, side) =>
      writeStream(path(`stream${side}`), DIALECTS.native, REALISTIC, { lines }),
    );
    const sides = [0, 1].map((side) => () => {
      peaks[side] = Math.max(peaks[side], proxy(`stream${side}`, `home${side}`).megabytes);
    });
    const [few, many] = (await timeInTurn(3, ...sides)).map((ms, side) => (1000 * ms) / sizes[side]);
    return [
      {
        name: 'Ten times the events and store: time an event',
        value: many / few,
        unit: '×',
        atMost: 1.2,
        detail: `${many.toFixed(1)} µs, ${few.toFixed(1)} µs`,
      },
      {
        name: 'Ten times the events and store: peak memory',
        value: peaks[1] / peaks[0],
        unit: '×',
        atMost: 1.2,
        detail: peaks
          .map((peak) => `${Math.round(peak)} MB`)
          .reverse()
          .join(', '),
      },
    ];
  });
}
