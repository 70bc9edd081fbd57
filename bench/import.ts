import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { START, transcript } from '../test/history/import/transcript.js';
import { CACHE } from '../test/rig/install.js';
import { type Figure, timeInTurn } from './support/figure.js';
import { AAC, inScratch } from './support/scratch.js';

const MEGABYTES = Number(process.env.BENCH_MEGABYTES ?? 200);
const BUCKETS = ['input', 'cache_read', 'cache_write', 'output'] as const;
/** With a reply's two lines before each, a step is about 8 KB. */
const OUTPUT_SIZES = [200, 2000, 200, 2000, 50_000, 200, 2000, 2000, 200, 2000];
const SOURCE = Array.from(
  { length: 900 },
  (_, line) =>
    `${line + 1}\t  const total${line % 13} = await compute("item", ${line * 31}); // see src/part${line % 37}.ts`,
).join('\n');

export default function measure(): Promise<Figure[]> {
  const ccusage = installCcusage();
  return inScratch(async ({ path, env, run }) => {
    const truth = writeTranscripts(path('.claude/projects'));
    let megabytes = 0;
    const aac = (...args: string[]) =>
      execFileSync(process.execPath, ['-r', './peak.cjs', AAC, ...args], {
        cwd: path('.'),
        env,
        encoding: 'utf8',
      });
    const [theirs, ours, repeat] = await timeInTurn(
      1,
      () => run(process.execPath, ccusage, 'daily', '--offline'),
      () => {
        aac('import');
        megabytes = Number(readFileSync(path('peak'), 'utf8')) / 1024;
      },
      () => aac('import'),
    );
    const { tokens } = JSON.parse(aac('report', '--json')).total;
    const error = BUCKETS.reduce((sum, bucket) => sum + Math.abs(tokens[bucket] - truth[bucket]), 0);
    const seconds = (...times: number[]) => times.map((ms) => `${(ms / 1000).toFixed(2)} s`).join(', ');
    const name = `Import ${MEGABYTES} MB of transcripts`;
    return [
      { name, value: theirs / ours, unit: '× as fast as ccusage 18', atLeast: 2, detail: seconds(ours, theirs) },
      { name: `${name}: peak memory`, value: megabytes, unit: 'MB', atMost: 250 },
      { name: `${name}: again`, value: repeat / ours, unit: '× the first', atMost: 0.1, detail: seconds(repeat, ours) },
      { name: `${name}: off the generator's totals`, value: error, unit: 'tokens', atMost: 0 },
    ];
  });
}

function installCcusage(): string {
  const prefix = join(CACHE, 'aac-bench', 'ccusage');
  const program = join(prefix, 'node_modules/ccusage/dist/index.js');
  if (existsSync(program)) return program;
  mkdirSync(prefix, { recursive: true });
  execFileSync('npm', ['install', '--prefix', prefix, '--ignore-scripts', '--no-audit', '--no-fund', 'ccusage@18']);
  return program;
}

/** Sessions of 20 to 220 steps. Every tenth is a fork, which begins with a copy of the one before. */
function writeTranscripts(folder: string) {
  const truth = { input: 0, cache_read: 0, cache_write: 0, output: 0 };
  let [bytes, requests] = [0, 0];
  let lines: object[] = [];
  for (let session = 0; bytes < MEGABYTES * 1e6; session += 1) {
    const [sessionId, project] = [`session-${session}`, `project-${Math.floor(session / 10) % 8}`];
    const log = transcript(sessionId, { start: START + session * 7_200_000, cwd: `/projects/${project}` });
    lines = session % 10 === 9 ? lines.map((line) => ({ ...line, sessionId })) : [];
    for (let step = 0, steps = 20 + ((session * 37) % 200); step < steps; step += 1) {
      const n = ++requests;
      const counts = { input: 3 + (n % 9), cache_read: 12_000 + step * 700, cache_write: 700, output: 40 + (n % 400) };
      for (const bucket of BUCKETS) truth[bucket] += counts[bucket];
      if (step % 10 === 0) lines.push(...log.prompt(`Please fix case ${n} of the checkout test`));
      const output = SOURCE.slice(n % 5000, (n % 5000) + OUTPUT_SIZES[(n + session) % OUTPUT_SIZES.length]);
      const tool = step % 10 === 9 ? undefined : { name: 'Read', input: { file_path: `/src/file${n}.ts` }, output };
      lines.push(...log.step({ id: `msg_01${n.toString(36).padStart(22, 'X')}`, ...counts, tool }));
    }
    const text = lines.map((line) => `${JSON.stringify(line)}\n`).join('');
    mkdirSync(join(folder, project), { recursive: true });
    writeFileSync(join(folder, project, `${sessionId}.jsonl`), text);
    bytes += text.length;
  }
  return truth;
}
