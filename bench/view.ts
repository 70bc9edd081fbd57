import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { join as quoteForShell } from 'shlex';
import type { Figure } from './support/figure.js';

const EVENTS_A_SECOND = 10_000;
const SECONDS = 12;
const ROUNDS = 2;

/** Steps of three events, at a steady rate, in the sizes of real ones: 70% of 200 B, 25% of 2 KB, 5% of 50 KB. */
const AGENT = `
const { writeSync } = require('node:fs');
const sizes = [...Array(14).fill(200), ...Array(5).fill(2000), 50000];
const line = (event) => JSON.stringify({ aac: 1, ...event }) + '\\n';
const text = 'an ordinary line of output\\n'.repeat(2000);
const step = (n) =>
  line({ type: 'usage', model: 'small', input: 40, cache_read: 9000, output: 200, cost_usd: 0.00001 }) +
  line({ type: 'tool', id: n, name: 'bash', input: { command: 'cat src/file-' + n + '.ts' } }) +
  line({ type: 'tool_result', id: n, ok: true, output: n + text.slice(0, sizes[n % sizes.length]) });
const [began, steps] = [performance.now(), ${(EVENTS_A_SECOND * SECONDS) / 3}];
let sent = 0;
const timer = setInterval(() => {
  const due = Math.min(steps, ((performance.now() - began) * ${EVENTS_A_SECOND / 3}) / 1000, sent + 200);
  let batch = '';
  while (sent < due) batch += step(sent++);
  if (batch) writeSync(1, batch);
  if (sent >= steps) clearInterval(timer);
}, 10);`;

const CPU_AT_EXIT = `
if (require('node:worker_threads').isMainThread)
  process.on('exit', () => require('node:fs').writeFileSync(process.env.AAC_HOME + '/cpu.json', JSON.stringify(process.cpuUsage())));`;

/** aac's own CPU time with the view on a terminal, loading Ink included, against the raw stream sent to /dev/null. */
export default async function view(): Promise<Figure[]> {
  const folder = mkdtempSync(join(tmpdir(), 'aac-bench-'));
  try {
    writeFileSync(join(folder, 'agent.cjs'), AGENT);
    writeFileSync(join(folder, 'cpu.cjs'), CPU_AT_EXIT);
    let [shown, unseen] = [0, 0];
    for (let round = 0; round < ROUNDS; round += 1) {
      // At the same time, so that a busy moment of the machine costs each the same.
      const sides = await Promise.all([
        cpuSeconds(folder, '--view', ''),
        cpuSeconds(folder, '--no-view', '> /dev/null'),
      ]);
      shown += sides[0];
      unseen += sides[1];
    }
    const detail = `${shown.toFixed(2)} s with it, ${unseen.toFixed(2)} s without`;
    const name = 'the live view, at 10,000 events a second';
    return [{ name, value: (shown / unseen - 1) * 100, unit: '% more CPU', atMost: 25, detail }];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function cpuSeconds(folder: string, flag: string, redirection: string): Promise<number> {
  const aac = [process.execPath, '-r', './cpu.cjs', resolve('dist/aac.cjs'), 'proxy', flag, '--max-cost', '5'];
  const line = `stty cols 120 rows 40; ${quoteForShell([...aac, '--', process.execPath, 'agent.cjs'])} ${redirection}`;
  const inTerminal = process.platform === 'linux' ? ['-qec', line, '/dev/null'] : ['-q', '/dev/null', 'sh', '-c', line];
  const env = { AAC_HOME: mkdtempSync(join(folder, 'data-')), TERM: 'xterm-256color' };
  const { stdout } = await execa('script', inTerminal, { cwd: folder, env, stdin: 'ignore' });
  if (stdout.includes('───') !== (flag === '--view')) throw new Error(`${flag} did not have its effect`);
  const { user, system } = JSON.parse(readFileSync(join(env.AAC_HOME, 'cpu.json'), 'utf8'));
  return (user + system) / 1e6;
}
