import { posix } from 'node:path';
import picomatch from 'picomatch';

/**
 * Matches paths from the top of a repository, much as `.gitignore` does: a folder covers all below it, a name with no
 * slash matches at any depth, and `!` makes an exception. A pattern may start at the top or at `prefix`, the user's folder.
 */
export function pathMatcher(patterns: readonly string[], prefix: string): (path: string) => boolean {
  const compile = (given: readonly string[]): ((path: string) => boolean) => {
    const globs = given
      .map((pattern) => pattern.replace(/\/+$/, ''))
      .flatMap((pattern) =>
        pattern.includes('/') || pattern === '.'
          ? [posix.normalize(pattern.replace(/^\//, '')), posix.join(prefix, pattern)]
          : [`**/${pattern}`],
      )
      .flatMap((glob) => [glob, posix.join(glob, '**')]);
    const isMatch = picomatch(globs, { dot: true, flags: 's' });
    // A name such as `[id].ts` is also meant as it is written.
    return (path) => isMatch(path) || given.some((pattern) => path === pattern || path === prefix + pattern);
  };
  const includes = compile(patterns.filter((pattern) => !pattern.startsWith('!')));
  const excepts = compile(patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1)));
  return (path) => includes(path) && !excepts(path);
}
