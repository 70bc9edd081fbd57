import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { START, transcript } from '../test/history/import/transcript.js';
import { CACHE } from '../test/rig/install.js';
import { type Figure, median } from './support/figure.js';
import { AAC, inScratch, type Scratch } from './support/scratch.js';

const MEGABYTES = Number(process.env.BENCH_MEGABYTES ?? 200);
const BUCKETS = ['input', 'cache_read', 'cache_write', 'output'] as const;
/** With a reply's two lines before each, a step is about 8 KB. */
const OUTPUT_SIZES = [200, 2000, 200, 2000, 50_000, 200, 2000, 2000, 200, 2000];
const SOURCE = Array.from(
  { length: 900 },
  (_, line) =>
    `${line + 1}\t  const total${line % 13} = await compute("item", ${line * 31}); // see src/part${line % 37}.ts`,
).join('\n');
const PUBLIC_SESSIONS = resolve('../shared/data/sessions.tar.xz');
const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3);
const CCUSAGE = 'ccusage@20.0.24';
const LOGS = '.claude/projects';
/** The least that a Node program can do with every line. */
const PARSE_ONLY = `const fs = require('fs');
  for (const name of fs.readdirSync('${LOGS}', { recursive: true }).filter((name) => name.endsWith('.jsonl'))) {
    const bytes = fs.readFileSync('${LOGS}/' + name);
    for (let at = 0, end; (end = bytes.indexOf(10, at)) !== -1; at = end + 1) JSON.parse(bytes.toString('utf8', at, end));
  }`;

export default async function measure(): Promise<Figure[]> {
  const ccusage = installCcusage();
  const hasPublic = existsSync(PUBLIC_SESSIONS);
  if (!hasPublic) console.error(`skipped in part: there is no ${PUBLIC_SESSIONS}`);
  return [...(hasPublic ? await onPublicSessions(ccusage) : []), ...(await onGeneratedSessions(ccusage))];
}

function onPublicSessions(ccusage: string): Promise<Figure[]> {
  return inScratch(async (scratch) => {
    mkdirSync(scratch.path(LOGS), { recursive: true });
    const members = ['sessions/early/claude', 'sessions/recent/claude'];
    scratch.run('tar', '-xJf', PUBLIC_SESSIONS, '-C', LOGS, '--strip-components=1', ...members);
    return compare('Import the public Claude Code sessions', scratch, ccusage);
  });
}

function onGeneratedSessions(ccusage: string): Promise<Figure[]> {
  return inScratch(async (scratch) => {
    const { path, env } = scratch;
    const truth = writeTranscripts(path(LOGS));
    const name = `Import ${MEGABYTES} MB of transcripts`;
    const figures = compare(name, scratch, ccusage);
    const megabytes = Number(readFileSync(path('peak'), 'utf8')) / 1024;
    const report = execFileSync(process.execPath, [AAC, 'report', '--json'], { cwd: path('.'), env, encoding: 'utf8' });
    const { tokens } = JSON.parse(report).total;
    const error = BUCKETS.reduce((sum, bucket) => sum + Math.abs(tokens[bucket] - truth[bucket]), 0);
    return [
      ...figures,
      { name: `${name}: peak memory`, value: megabytes, unit: 'MB', atMost: 250 },
      { name: `${name}: off the generator's totals`, value: error, unit: 'tokens', atMost: 0 },
    ];
  });
}

/** In CPU time, because ccusage uses every core. */
function compare(name: string, { path, cpuOf }: Scratch, ccusage: string): Figure[] {
  writeFileSync(path('parse.cjs'), PARSE_ONLY);
  const node = (args: string): string => `"${process.execPath}" ${args}`;
  const inTerminal = `script -qec '${node(`"${AAC}"`)}' /dev/null </dev/null`;
  const imports = [node(`-r ./peak.cjs "${AAC}" import`), node(`"${AAC}" import`)];
  const sides = [node(`"${ccusage}" daily --offline`), ...imports, node('parse.cjs'), inTerminal, inTerminal];
  const rounds = Array.from({ length: ROUNDS }, () => {
    rmSync(path('home'), { recursive: true, force: true });
    return sides.map((side) => cpuOf('.', side));
  });
  const [theirs = 0, first = 0, again = 0, parse = 0, analysed = 0, overview = 0] = sides.map((_, side) =>
    median(rounds.map((round) => round[side] ?? 0)),
  );
  const against = (seconds: number) => ({
    value: seconds / theirs,
    unit: "× ccusage 20's CPU",
    detail: `${seconds.toFixed(2)} s, ${theirs.toFixed(2)} s`,
  });
  return [
    { name, ...against(first), atMost: 2.5 },
    { name: `${name}: again`, value: again / first, unit: '× the first', atMost: 0.1, detail: `${again.toFixed(2)} s` },
    { name: `${name}: only parsing them`, ...against(parse) },
    { name: `${name}: then \`aac\` alone`, ...against(analysed) },
    { name: `${name}: \`aac\` alone, with nothing new`, ...against(overview), atMost: 1 },
  ];
}

function installCcusage(): string {
  const prefix = join(CACHE, 'aac-bench', CCUSAGE);
  const program = join(prefix, 'node_modules/ccusage/src/cli.js');
  if (existsSync(program)) return program;
  mkdirSync(prefix, { recursive: true });
  execFileSync('npm', ['install', '--prefix', prefix, '--ignore-scripts', '--no-audit', '--no-fund', CCUSAGE]);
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
