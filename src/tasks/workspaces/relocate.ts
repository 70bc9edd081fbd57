import { existsSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, relative, sep } from 'node:path';
import type { Environment } from '../../../protocol/bridge.js';
import { ancestry } from './files/entries.js';
import { withoutGitLocation } from './git.js';

/** From the user's checkout, under each name that it goes by, to a worktree. */
export interface Move {
  from: readonly string[];
  to: string;
  /** What a worktree has only if it was carried there, or made by a set-up. */
  leftOut?: readonly string[];
}

/** The checkout's real path, and the one by which the user's shell reached it if that goes through a link. */
export function checkoutNames(root: string, { PWD }: Environment): string[] {
  for (let folder = PWD; folder !== undefined && folder !== dirname(folder); folder = dirname(folder)) {
    if (folder !== root && existsSync(folder) && realpathSync(folder) === root) return [root, folder];
  }
  return [root];
}

/** The path relative to a folder, if it is in it. */
export function pathWithin(folder: string, path: string): string | undefined {
  const inner = relative(folder, path);
  return inner === '..' || inner.startsWith(`..${sep}`) || isAbsolute(inner) ? undefined : inner;
}

/** A text in which every path into the checkout leads into the worktree, except to what has stayed behind. */
export function relocateText(text: string, { from, to, leftOut = [] }: Move): string {
  const hasStayed = (rest: string): boolean => {
    const steps = ancestry(rest.slice(1).replaceAll(sep, '/'));
    return steps[0] === '.git' || (steps.some((step) => leftOut.includes(step)) && !existsSync(to + rest));
  };
  return text.replace(mentionsOf(from), (whole, rest: string) =>
    whole.startsWith(to) || hasStayed(rest) ? whole : to + rest,
  );
}

/** A worktree's paths as the user knows them. They outlive the worktree, and lead no agent into another's. */
export function inUsersTerms(text: string, move: Move | undefined): string {
  return move === undefined ? text : text.replaceAll(move.to, () => move.from[0] ?? '');
}

/** An active virtual environment, or `node_modules/.bin` on the PATH, would run the checkout's code. */
export function relocateEnvironment(env: Environment, move: Move, cwd: string): Environment {
  const moved = Object.entries(withoutGitLocation(env)).map(([name, value]) => [
    name,
    value === undefined || /^(HOME|USERPROFILE|AAC_|XDG_)/.test(name) ? value : relocateText(value, move),
  ]);
  return { ...Object.fromEntries(moved), PWD: cwd };
}

/** Finds these folders as whole paths, and captures what follows them. */
export function mentionsOf(folders: readonly string[]): RegExp {
  const names = folders.map(escapeRegExp).join('|');
  return new RegExp(String.raw`(?<![\w.-])(?:${names})((?:[/\\][^\s:;"'|&<>(),]*)?)(?![\w/\\-]|\.\w)`, 'g');
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
