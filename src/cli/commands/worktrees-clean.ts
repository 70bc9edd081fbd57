import { dataFolder } from '../../settings/home.js';
import { formatBytes, plural } from '../../system/text/units.js';
import { cleanTask, listUnfinished } from '../../tasks/leftovers.js';
import { freeSpares } from '../../tasks/workspaces/worktrees/spares.js';
import { defineCommand } from '../command.js';
import { JSON_OPTION, note, print, printJson } from '../output.js';

export default defineCommand({
  usage: ['[--forget]'],
  options: (parser) =>
    parser.options({
      forget: {
        type: 'boolean',
        default: false,
        describe: "Also drop the unfinished tasks' work, so that they cannot be resumed",
      },
      ...JSON_OPTION,
    }),
  async run({ forget, json }) {
    const home = dataFolder(process.env);
    const dead = listUnfinished(home).filter(({ status }) => status !== 'running');
    for (const { task } of dead) await cleanTask(home, process.env, task, { forget, warn: note });
    const warm = await freeSpares(home);
    const removed = dead.flatMap(({ worktrees }) => worktrees);
    if (json) return printJson({ removed, forgotten: forget ? dead.map(({ task }) => task) : [], warm });
    const freed =
      warm.length === 0
        ? ''
        : ` Freed ${plural(warm.length, 'warm workspace')}, about ${formatBytes(warm.reduce((sum, { bytes }) => sum + bytes, 0))}.`;
    const tasks = plural(dead.length, 'unfinished task');
    const rest = dead.length === 0 ? '' : forget ? ` Forgot ${tasks}.` : ` ${tasks} can still be resumed.`;
    return print(`Removed ${plural(removed.length, 'worktree')}.${freed}${rest}`);
  },
});
