import type { CommandEntry, CommandGroup } from './command.js';
import { HISTORY } from './groups/history.js';
import { INTERACTIVE } from './groups/interactive.js';
import { MODELS } from './groups/models.js';
import { RUNNING } from './groups/running.js';
import { SET_UP } from './groups/set-up.js';
import { STACK } from './groups/stack.js';
import { TASKS } from './groups/tasks.js';
import { TEAM } from './groups/team.js';

/** It lists the other commands, so it is handed them. */
const COMPLETION: CommandEntry = {
  name: 'completion',
  summary: 'Print the completion script for a shell',
  load: async () => ({ default: (await import('./commands/completion/command.js')).completionCommand(COMMANDS) }),
};

export const COMMAND_GROUPS: readonly CommandGroup[] = [
  { title: 'Run an agent', commands: RUNNING },
  { title: 'See what happened', commands: HISTORY },
  { title: 'Choose models', commands: MODELS },
  { title: 'Look after what `aac run` keeps', commands: TASKS },
  { title: 'Use aac in interactive sessions', commands: INTERACTIVE },
  { title: 'Share with a team', commands: TEAM },
  { title: 'Choose skills', commands: STACK },
  { title: 'Set up', commands: [...SET_UP, COMPLETION] },
];

export const COMMANDS: readonly CommandEntry[] = COMMAND_GROUPS.flatMap((group) => group.commands);

/** What most people need. It must fit a short help page, so a new command usually stays out. */
export const COMMON_GROUPS: readonly CommandGroup[] = Object.entries({
  'See the money, and spend less': ['report', 'tune', 'dashboard', 'status', 'explain'],
  'Run an agent': ['run', 'approve', 'trial', 'proxy', 'demo'],
  'Set up': ['install', 'init', 'doctor'],
}).map(([title, names]) => ({ title, commands: names.flatMap((name) => COMMANDS.filter((c) => c.name === name)) }));
