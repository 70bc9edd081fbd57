import { transcript } from '../import/transcript.js';

export const PREFIX = 20_000;
export const OUTPUT = 200;

export interface Shape {
  start?: number;
  steps?: number;
  /** The tokens of each tool result. */
  result?: number;
  tool?: string;
  /** The agent is idle for ten minutes, and the cache goes cold, before every so many requests. */
  pauseEvery?: number;
  compactAt?: number;
  /** A person types before every so many requests. */
  promptEvery?: number;
}

/** A Claude Code session whose prompt grows by one reply and one result at every request. */
export function longSession(id: string, shape: Shape = {}): object[] {
  const { start = Date.now() - 86_400_000, steps = 60, result = 5000, tool = 'Read' } = shape;
  const { pauseEvery = Infinity, compactAt = Infinity, promptEvery = Infinity } = shape;
  const log = transcript(id, { start });
  const lines: object[] = [];
  let [cached, prompt, idleMs] = [0, PREFIX, 0];
  for (let step = 0; step < steps; step += 1) {
    if (step > 0 && step % pauseEvery === 0) [cached, idleMs] = [0, idleMs + 600_000];
    if (prompt >= compactAt) [cached, prompt] = [PREFIX, PREFIX + 15_000];
    const call = { name: tool, input: { command: `./job ${step}` }, output: 'x'.repeat(4 * result) };
    const counts = { cache_read: cached, cache_write: prompt - cached, output: OUTPUT };
    const typed = step > 0 && step % promptEvery === 0 ? log.prompt('Go on.') : [];
    for (const line of [...typed, ...log.step({ id: `${id}-${step}`, ...counts, tool: call })]) {
      lines.push({ ...line, timestamp: new Date(Date.parse(line.timestamp) + idleMs).toISOString() });
    }
    [cached, prompt] = [prompt, prompt + OUTPUT + result];
  }
  return lines;
}

/** Enough of them to be tuned from, as the files of a folder. */
export function history(shape: Shape = {}, name = 'past', count = 5): Record<string, string> {
  const text = (id: string) =>
    longSession(id, shape)
      .map((line) => `${JSON.stringify(line)}\n`)
      .join('');
  return Object.fromEntries(Array.from({ length: count }, (_, n) => [`logs/${name}-${n}.jsonl`, text(`${name}-${n}`)]));
}
