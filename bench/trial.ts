import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Figure } from './support/figure.js';
import { AAC, inScratch, type Scratch } from './support/scratch.js';

const [TASKS, COMMITS, FILES, TESTS] = [8, 40, 4, 40];
const VITEST = fileURLToPath(new URL('../node_modules/.bin/vitest', import.meta.url));
const SUITES = {
  'node:test': { line: 'node --test', head: "import { it } from 'node:test';" },
  vitest: { line: `${VITEST} run --globals`, head: '' },
};

/** The tests do next to nothing, which is the worst case: only the runner's start hides what mining adds. */
export default async function measure(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [name, suite] of Object.entries(SUITES))
    figures.push(await inScratch(async (scratch) => overhead(scratch, name, suite)));
  return figures;
}

function overhead({ path, run }: Scratch, name: string, { line, head }: (typeof SUITES)['vitest']): Figure {
  const sh = (script: string): void => run('sh', '-c', `cd project && ${script}`);
  /** Processor seconds of a command and all that it starts. */
  const cpuOf = (script: string): number => {
    sh(`${script}; times > ../times`);
    const parts = [...readFileSync(path('times'), 'utf8').matchAll(/(\d+)m([\d.]+)s/g)];
    return parts.reduce((sum, [, minutes, seconds]) => sum + 60 * Number(minutes) + Number(seconds), 0);
  };
  const write = (file: string, text: string): void => {
    mkdirSync(dirname(path(`project/${file}`)), { recursive: true });
    writeFileSync(path(`project/${file}`), text);
  };
  const writeSource = (file: number, value: number): void =>
    write(`src/${file}.mjs`, `export const value = ${value};\n`);
  const writeTests = (file: number, value: number): void => {
    const cases = Array.from(
      { length: TESTS },
      (_, n) => `it('case ${n}', () => assert.equal(value, ${n ? 'value' : value}));`,
    );
    const imports = `import assert from 'node:assert';\nimport { value } from '../src/${file}.mjs';`;
    write(`test/${file}.test.mjs`, [head, imports, ...cases].join('\n'));
  };
  const commit = (message: string): void =>
    sh(`git add -A && git -c user.name=a -c user.email=a@b commit -qm '${message}'`);

  write('.gitignore', 'node_modules\n');
  sh('git init -q');
  for (let file = 0; file < FILES; file += 1) for (const put of [writeSource, writeTests]) put(file, 0);
  commit('Begin');
  let needed = 0;
  for (let task = 1; task <= TASKS; task += 1) {
    writeTests(task % FILES, task);
    needed += cpuOf(`${line}; ${line}`);
    writeSource(task % FILES, task);
    needed += cpuOf(`${line}; ${line}`);
    commit(`Make the value ${task}`);
    for (let other = 1; other < COMMITS / TASKS; other += 1) {
      write('README.md', `${task} ${other}\n`);
      commit('Reword');
    }
  }
  const mining = cpuOf(`node ${AAC} trial --dry-run --json --verify '${line}' > ../plan`);
  const { tasks } = JSON.parse(readFileSync(path('plan'), 'utf8'));
  if (tasks.length !== TASKS) throw new Error(`${name}: mining found ${tasks.length} of ${TASKS} tasks`);
  return {
    name: `Mining, in processor time, against its four test runs a task: ${name}`,
    ...{ value: mining / needed, unit: '×', atMost: 1.3, detail: `${mining.toFixed(1)} s, ${needed.toFixed(1)} s` },
  };
}
