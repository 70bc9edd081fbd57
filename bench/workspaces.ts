import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Figure, median } from './support/figure.js';
import { AAC, inScratch } from './support/scratch.js';

const [SOURCE_FILES, PACKAGE_FILES, ROUNDS] = [10_000, 30_000, 5];
const AGENT = `echo '{"aac":1,"type":"hello","agent":"sh"}'; echo fixed > a.txt; echo '{"aac":1,"type":"end","ok":true}'`;
const TASK = `"${process.execPath}" "${AAC}" run "Fix a.txt" --agent sh --models m --verify 'grep -q fixed a.txt'`;

/** What a large checkout adds to a task: the same task runs in one and in a checkout of two files. */
export default function measure(): Promise<Figure[]> {
  return inScratch(async ({ path, cpuOf }) => {
    write(path('agent.sh'), AGENT);
    write(path('home/aac.yaml'), JSON.stringify({ agents: { sh: ['sh', path('agent.sh')] } }));
    fill(path('large/src'), SOURCE_FILES, 20);
    fill(path('large/node_modules'), PACKAGE_FILES, 10);
    for (const folder of ['small', 'large']) {
      write(path(`${folder}/.gitignore`), 'node_modules\n');
      write(path(`${folder}/a.txt`), 'bug\n');
      cpuOf(
        folder,
        'git init -q; git add -A; git -c gc.auto=0 -c user.name=a -c user.email=a@b commit -qm init; git gc -q',
      );
    }

    const rounds = Array.from({ length: ROUNDS + 1 }, (_, round) => {
      const task = (folder: string): number => cpuOf(folder, `echo bug ${round} > a.txt; ${TASK}`);
      return {
        added: task('large') - task('small'),
        git: cpuOf('large', `git worktree add -q --detach ../worktree-${round}`),
      };
    });
    const git = median(rounds.map((round) => round.git));
    const figure = (name: string, seconds: number, atMost?: number): Figure => {
      const detail = `${seconds.toFixed(2)} s of CPU against ${git.toFixed(2)} s`;
      return { name: `${name} in a large checkout`, value: seconds / git, unit: '× git worktree add', atMost, detail };
    };
    const [first = Number.NaN, ...later] = rounds.map(({ added }) => added);
    return [figure('the first task', first), figure('a later task', median(later), 1.5)];
  });
}

function fill(folder: string, count: number, perFolder: number): void {
  for (let file = 0; file < count; file += 1) {
    const group = Math.floor(file / perFolder);
    write(
      join(folder, `part-${Math.floor(group / 5)}`, `lib-${group}`, `file-${file}.js`),
      `export const value = ${file};\n`.repeat(40),
    );
  }
}

function write(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}
