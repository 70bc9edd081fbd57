import { dataFolder } from '../../settings/home.js';
import { plainLine } from '../../system/text/plain-text.js';
import { shortId } from '../../system/text/summary-text.js';
import { formatTable } from '../../system/text/table.js';
import { formatBytes, formatTime } from '../../system/text/units.js';
import { listUnfinished, type Unfinished } from '../../tasks/leftovers.js';
import { listSpares, type Spare } from '../../tasks/workspaces/worktrees/spares.js';
import { defineCommand } from '../command.js';
import { JSON_OPTION, print, printJson } from '../output.js';

export default defineCommand({
  usage: [''],
  options: (parser) => parser.options(JSON_OPTION),
  async run(flags) {
    const home = dataFolder(process.env);
    const [tasks, warm] = [listUnfinished(home), listSpares(home)];
    if (flags.json) return printJson({ tasks, warm });
    if (tasks.length + warm.length === 0) return print('No task is unfinished, and no worktree is left.');
    return print([...describeTasks(tasks), ...describeSpares(warm)].filter(Boolean).join('\n\n'));
  },
});

function describeTasks(tasks: readonly Unfinished[]): string[] {
  if (tasks.length === 0) return ['No task is unfinished.'];
  const table = formatTable<Unfinished>(
    [
      { title: 'TASK', cell: ({ task }) => shortId(task) },
      { title: 'STATUS', cell: ({ status }) => status.replace('_', ' ') },
      { title: 'STARTED', cell: ({ started_at }) => formatTime(started_at) },
      { title: 'PROJECT', cell: ({ project }) => project },
      { title: 'GOAL', cell: ({ goal }) => goal, maxWidth: 48 },
    ],
    tasks,
  );
  const paths = tasks.flatMap(({ worktrees }) => worktrees).map(plainLine);
  const advice = 'Go on with `aac run --resume TASK`, or remove the worktrees with `aac worktrees clean`.';
  return [table, paths.join('\n'), advice];
}

function describeSpares(spares: readonly Spare[]): string[] {
  if (spares.length === 0) return [];
  const table = formatTable<Spare>(
    [
      { title: 'WARM WORKSPACE OF', cell: ({ project }) => project },
      { title: 'LAST USED', cell: ({ used_at }) => formatTime(used_at) },
      { title: 'DISK', cell: ({ bytes }) => formatBytes(bytes), align: 'right' },
    ],
    spares,
  );
  return [
    table,
    'These make the next task start sooner. `aac worktrees clean` frees them, and `task.warm_disk` bounds them.',
  ];
}
