import { join as quoteForPosix } from 'shlex';
import type { Command } from '../../protocol/bridge.js';

/** Files as arguments in a line for `runShell`. */
export function fileArguments(paths: readonly string[], platform = process.platform): string {
  // The `./` keeps a file name that starts with a dash from being read as an option.
  const words = paths.map((path) => (path.startsWith('-') ? `./${path}` : path));
  return platform === 'win32' ? words.map(quoteForCmd).join(' ') : quoteForPosix(words);
}

/**
 * A command as a line for a harness's own shell. On Windows that may be PowerShell, cmd.exe or Git Bash. PowerShell
 * takes a line that starts with a quote for a string, and the others refuse its `&`. All three run a path whose
 * quotes begin after the drive, and with forward slashes.
 */
export function hookLine([program = '', ...args]: Command, platform = process.platform): string {
  if (platform !== 'win32') return quoteForPosix([program, ...args]);
  const [, start, rest] = /^([a-z]:|.?)(.*)/i.exec(program.replaceAll('\\', '/')) ?? [];
  return [`${start}"${rest}"`, ...args.map((word) => `"${word.replaceAll('\\', '/')}"`)].join(' ');
}

/** cmd.exe expands `%NAME%` even within quotes, so a percent sign is escaped outside them. */
function quoteForCmd(word: string): string {
  const quote = (part: string): string => `"${part.replace(/(\\*)("|$)/g, '$1$1$2$2').replace(/[\r\n]/g, ' ')}"`;
  return /^[\w./-]+$/.test(word) ? word : word.split('%').map(quote).join('^%');
}
