import type { CommandEntry } from '../../command.js';
import { parseCommandLine } from '../../parse.js';

type Suggestion = [word: string, description?: string];

/** What the last of the words after `aac` could become. Nothing means a file, or the agent's own command line. */
export async function suggest(commands: readonly CommandEntry[], words: readonly string[]): Promise<Suggestion[]> {
  const [before, partial] = [words.slice(0, -1), words.at(-1) ?? ''];
  if (before.includes('--')) return [];
  // yargs words its answer for the shell that these name. Every script here reads fish's form, with a tab.
  Object.assign(process.env, { SHELL: 'fish', ZSH_NAME: '' });
  // It would take a word that is already whole, as `adapter` is on the way to `adapters`, for the command.
  const kind = partial.startsWith('--no-') ? '--no-' : partial.startsWith('-') ? '-x' : '';
  const { output, unknown } = await parseCommandLine(commands, ['--get-yargs-completions', 'aac', ...before, kind]);
  if (unknown) return [];
  return output
    .split('\n')
    .filter((line) => line !== '' && line.startsWith(partial) && line.startsWith('-') === (kind !== ''))
    .map((line) => line.split('\t') as Suggestion);
}
