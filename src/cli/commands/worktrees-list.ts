import { dataFolder } from '../../settings/home.js';
import { plainLine } from '../../system/text/plain-text.js';
import { shortId } from '../../system/text/summary-text.js';
import { formatTable } from '../../system/text/table.js';
import { formatTime } from '../../system/text/units.js';
import { listUnfinished, type Unfinished } from '../../tasks/leftovers.js';
import { defineCommand } from '../command.js';
import { JSON_OPTION, print, printJson } from '../output.js';

export default defineCommand({
  usage: [''],
  options: (parser) => parser.options(JSON_OPTION),
  async run(flags) {
    const tasks = listUnfinished(dataFolder(process.env));
    if (flags.json) return printJson({ tasks });
    if (tasks.length === 0) return print('No task is unfinished, and no worktree is left.');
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
    return print([table, paths.join('\n'), advice].filter(Boolean).join('\n\n'));
  },
});
