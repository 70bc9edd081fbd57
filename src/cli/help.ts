import type { CommandEntry } from './command.js';
import { COMMAND_GROUPS, COMMANDS } from './registry.js';

const INTRO = 'aac meters, limits and steers coding agents.';

/** The list of all commands, or of the subcommands of one. */
export function helpText(family?: string): string {
  if (family !== undefined) {
    const commands = COMMANDS.filter(({ name }) => name.startsWith(`${family} `));
    return `aac ${family} COMMAND [OPTIONS]\n\n${rows(commands)}\n`;
  }
  const sections = COMMAND_GROUPS.map(({ title, commands }) => `${title}:\n${rows(commands)}`);
  return `${INTRO}\n\naac COMMAND [OPTIONS]\n\n${sections.join('\n\n')}\n\n\`aac COMMAND --help\` has the options.\n`;
}

function rows(commands: readonly CommandEntry[]): string {
  const width = Math.max(...COMMANDS.map(({ name }) => name.length));
  return commands.map(({ name, summary }) => `  ${name.padEnd(width)}  ${summary}`).join('\n');
}
