import { project, type Turn } from '../project.js';
import { type Edit, edited, TOOLS_ENV, type Toy } from './toy-suites.js';

type Step = Edit[] | Turn;

/** A toy suite, after `start`, as a project whose agent makes each model's edits in turn. */
export function toyProject(toy: Toy, plan: Record<string, Step[]>, { start = [] as Edit[], settings = {} } = {}) {
  const turns = Object.entries(plan).map(([model, steps]) => [
    model,
    steps.map((step, index) => (Array.isArray(step) ? { shell: `cp -R "$OUT/${model}-${index}/." .` } : step)),
  ]);
  const p = project(Object.fromEntries(turns), { settings });
  const files = edited(toy.files, start);
  for (const [name, text] of Object.entries(files)) p.write(name, text);
  p.sh('git add -A; git commit -qm toy');
  for (const [model, steps] of Object.entries(plan)) {
    for (const [index, step] of steps.entries()) {
      const made = Array.isArray(step) ? edited(files, step) : {};
      for (const [name, text] of Object.entries(made)) p.write(p.outside(`${model}-${index}/${name}`), text);
    }
  }
  return {
    ...p,
    task: (...flags: string[]) =>
      p.task(['--verify', `echo >> "$OUT/checks"; ${toy.command}`, ...flags], { env: TOOLS_ENV }),
    checksRun: () => p.read(p.outside('checks')).length,
  };
}
