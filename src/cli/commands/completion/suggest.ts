import type { Argv } from 'yargs';
import type { CommandEntry } from '../../command.js';
import { baseParser } from '../../parse.js';

type Suggestion = [word: string, description: string];

/** What yargs has, and its published types leave out. */
interface Described {
  getOptions(): {
    key: Record<string, true>;
    boolean: string[];
    default: Record<string, unknown>;
    choices: Record<string, unknown[]>;
    hiddenOptions: string[];
  };
  getInternalMethods(): { getUsageInstance(): { getDescriptions(): Record<string, string | undefined> } };
}

/** What the last of the words after `aac` could become. Nothing means a file, or the agent's own command line. */
export async function suggest(commands: readonly CommandEntry[], words: readonly string[]): Promise<Suggestion[]> {
  const [before, partial] = [words.slice(0, -1), words.at(-1) ?? ''];
  if (before.includes('--')) return [];
  const named = (name: string): CommandEntry | undefined => commands.find((command) => command.name === name);
  const entry = named(before.slice(0, 2).join(' ')) ?? named(before[0] ?? '');
  const all = [
    ...commandsAfter(commands, before),
    ...(entry ? await optionsOf(entry, before.at(-1) ?? '', partial) : []),
  ];
  return all.filter(([word]) => word.startsWith(partial));
}

function commandsAfter(commands: readonly CommandEntry[], before: readonly string[]): Suggestion[] {
  const found = new Map<string, string>();
  for (const { name, summary } of commands) {
    const parts = name.split(' ');
    const next = parts[before.length];
    if (next === undefined || before.some((word, index) => word !== parts[index])) continue;
    if (parts.length === before.length + 1) found.set(next, summary);
    else if (!found.has(next)) found.set(next, `The ${next} commands`);
  }
  return [...found];
}

async function optionsOf(entry: CommandEntry, previous: string, partial: string): Promise<Suggestion[]> {
  const parser = (await entry.load()).default.options(baseParser(entry, [])) as Argv & Described;
  const { key, boolean, default: defaults, choices, hiddenOptions } = parser.getOptions();
  const flag = previous.replace(/^--?/, '');
  const awaitsValue = flag !== previous && Object.hasOwn(key, flag) && !boolean.includes(flag);
  if (awaitsValue) return (choices[flag] ?? []).map((choice) => [String(choice), '']);
  if (!partial.startsWith('-')) return [];
  const descriptions = parser.getInternalMethods().getUsageInstance().getDescriptions();
  return Object.keys(key)
    .filter((name) => !hiddenOptions.includes(name))
    .map((name) => {
      const dashes = name.length === 1 ? '-' : defaults[name] === true ? '--no-' : '--';
      return [dashes + name, (descriptions[name] ?? '').replace('__yargsString__:', '')];
    });
}
