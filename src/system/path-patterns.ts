import { posix } from 'node:path';
import { expand } from 'brace-expansion';
import ignore from 'ignore';

type Matcher = (path: string) => boolean;

/**
 * Matches paths from the top of a repository as `.gitignore` does: the last pattern that covers a path decides. Unlike
 * there, `!` also lifts a path inside a matched folder, and a pattern may start at `prefix`, the user's folder.
 */
export function pathMatcher(patterns: readonly string[], prefix = ''): Matcher {
  const rules = patterns.map((pattern) => ({
    lifts: pattern.startsWith('!'),
    covers: coverOf(pattern.replace(/^!/, '').replace(/\/+$/, ''), prefix),
  }));
  return (path) => ignore.isPathValid(path) && rules.findLast(({ covers }) => covers(path))?.lifts === false;
}

function coverOf(pattern: string, prefix: string): Matcher {
  const literalPrefix = prefix.replace(/[[\]*?\\]/g, '\\$&');
  const lines = alternativesOf(pattern).flatMap((glob) =>
    glob.includes('/') || glob === '.'
      ? [posix.join('.', glob), posix.join('.', literalPrefix, glob)].map((path) => (path === '.' ? '*' : `/${path}`))
      : glob.replace(/^[#!]/, '\\$&'),
  );
  const rules = ignore({ ignorecase: false }).add(lines);
  // A name such as `[id].ts` is also meant as it is written.
  return (path) => rules.ignores(path) || path === pattern || path === prefix + pattern;
}

/** A shell's ways to write a choice: `*.{js,ts}`, `*.@(js|ts)` and `*.ts?(x)`. */
function alternativesOf(pattern: string): string[] {
  const braced = pattern.replace(
    /([@+?])\(([^()]*)\)/g,
    (_, kind: string, choices: string) =>
      `{${kind === '?' ? '' : choices.split('|')[0]},${choices.replaceAll('|', ',')}}`,
  );
  return braced.includes('{') ? expand(braced) : [pattern];
}
