import type { TaskSummary } from '../../../src/tasks/results/task-summary.js';
import { project, type Turn } from '../project.js';

/** Runs a goal that starts with `do:` as a shell line. Any other prompt, such as a repair note, gets `otherwise`. */
export const obeys = (otherwise = 'true', more: Turn = {}): Turn => ({
  shell: `line=$(printf '%s\\n' "$AAC_GOAL" | head -1); case "$line" in do:*) eval "\${line#do:}";; *) ${otherwise};; esac`,
  ...more,
});

/** A stage that makes the file of its name, once the files of its needs are there. */
export const writes = (id: string, needs: string[] = [], more: object = {}) => ({
  id,
  goal: `do: ${needs.map((need) => `test -e ${need} && `).join('')}echo ${id} > ${id}`,
  verify: `test -e ${id}`,
  needs,
  ...more,
});

export function graphProject(plan: Record<string, Turn[]> = { small: [obeys()] }) {
  const p = project(plan);
  const flagsFor = (stages: object[]) => [
    ...['--tasks', p.write(p.outside('tasks.yaml'), stages.map((stage) => `- ${JSON.stringify(stage)}\n`).join(''))],
    ...['--agent', 'mine', '--models', Object.keys(plan).join(','), '--no-review'],
  ];
  return {
    ...p,
    flagsFor,
    graph: (stages: object[], flags: string[] = []) => p.raw([...flagsFor(stages), ...flags]),
    resume: (...flags: string[]) => p.raw(['--resume', 'last', ...flags]),
    filesOn: (branch: string) => p.sh(`git diff --name-only main ${branch}`).trim().split('\n'),
  };
}

type Rows = { tasks: { name: string; state: string; summary?: TaskSummary }[] };

export const states = ({ tasks }: Rows) => Object.fromEntries(tasks.map(({ name, state }) => [name, state]));
export const stage = ({ tasks }: Rows, name: string) => tasks.find((row) => row.name === name)?.summary;
