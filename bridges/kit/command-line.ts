import type { Command } from '../../protocol/bridge.js';

const LAUNCHERS = new Set(['env', 'npx', 'bunx', 'pnpx', 'node', 'bun', 'nice', 'nohup', 'time', 'timeout']);

/** The arguments after the program with one of these names, which may follow a launcher such as `npx` or `env`. */
export function argumentsOf(command: Command, names: readonly string[]): Command | undefined {
  const index = command.findIndex((word) => names.includes(programName(word)));
  const isTheProgram = index === 0 || (index > 0 && LAUNCHERS.has(programName(command[0] ?? '')));
  return isTheProgram ? command.slice(index + 1) : undefined;
}

/** Every value of an option, given as `--name value` or `--name=value`, before any `--`. */
function optionValues(args: Command, names: readonly string[]): string[] {
  return options(args).flatMap((word, index) => {
    if (names.includes(word)) return args.slice(index + 1, index + 2);
    const name = names.find((candidate) => word.startsWith(`${candidate}=`));
    return name === undefined ? [] : [word.slice(name.length + 1)];
  });
}

/** The last value of an option. */
export function optionValue(args: Command, names: readonly string[]): string | undefined {
  return optionValues(args, names).at(-1);
}

export function hasOption(args: Command, names: readonly string[]): boolean {
  return options(args).some((word) => names.some((name) => word === name || word.startsWith(`${name}=`)));
}

/** The arguments without an option that takes one value. */
export function withoutOption(args: Command, names: readonly string[]): string[] {
  const before = options(args);
  const kept = before.filter((word, index) => !hasOption([word], names) && !names.includes(before[index - 1] ?? ''));
  return [...kept, ...args.slice(before.length)];
}

function options(args: Command): Command {
  const end = args.indexOf('--');
  return end === -1 ? args : args.slice(0, end);
}

/** `/usr/bin/x`, `x.cmd` and `@scope/x@1.2` are all `x`. */
function programName(word: string): string {
  const base = word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1);
  return base.replace(/@[^@]*$/, '').replace(/\.(exe|cmd|[cm]?js)$/i, '');
}
