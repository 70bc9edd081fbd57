import {
  cpSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';

export const EXTENSION = 'aac-run';
/** Gemini CLI makes these on first use. Made here first, sessions go straight to the real folder. */
const SESSION_FOLDERS = ['tmp', 'history'];
const LEVELS = ['.', '.gemini', join('.gemini', 'extensions')];
const NOT_SHARED = new Set([...LEVELS, join('.gemini', 'extensions', EXTENSION)]);

export interface Overlay {
  /** The value for GEMINI_CLI_HOME. */
  home: string;
  /** Gives the user's home the files that Gemini CLI created or replaced in the overlay. */
  keepNewFiles(): void;
}

/**
 * Gemini CLI takes no hooks on its command line. So it gets a home in which every entry is a link to the user's own,
 * plus one extension that holds the hooks.
 */
export function createOverlay(userHome: string, home: string, hooks: object, platform = process.platform): Overlay {
  const startedAt = Date.now();
  for (const name of SESSION_FOLDERS) mkdirSync(join(userHome, '.gemini', name), { recursive: true });
  for (const level of LEVELS) mkdirSync(join(home, level), { recursive: true });
  for (const entry of sharedEntries(userHome)) {
    if (platform === 'win32') linkWithoutPrivilege(userHome, home, entry);
    else symlinkSync(join(userHome, entry), join(home, entry));
  }
  const inodeOf = (entry: string): bigint => lstatSync(join(home, entry), { bigint: true }).ino;
  const hardLinks = new Map(platform === 'win32' ? sharedEntries(home).map((entry) => [entry, inodeOf(entry)]) : []);

  const extension = join(home, '.gemini', 'extensions', EXTENSION);
  mkdirSync(join(extension, 'hooks'), { recursive: true });
  writeFileSync(join(extension, 'gemini-extension.json'), JSON.stringify({ name: EXTENSION, version: '1.0.0' }));
  writeFileSync(join(extension, 'hooks', 'hooks.json'), JSON.stringify({ hooks }));

  function keepNewFiles(): void {
    for (const entry of sharedEntries(home)) {
      const [made, real] = [join(home, entry), join(userHome, entry)];
      const isStillLink = lstatSync(made).isSymbolicLink() || hardLinks.get(entry) === inodeOf(entry);
      if (isStillLink || /\.(lock|tmp)$/.test(entry)) continue;
      const exists = existsSync(real);
      // The user's settings are never ours to replace, nor is a file that somebody else has written meanwhile.
      if (exists && (entry.endsWith('settings.json') || statSync(real).mtimeMs > startedAt)) continue;
      mkdirSync(dirname(real), { recursive: true });
      cpSync(made, exists ? realpathSync(real) : real, { recursive: true });
    }
  }

  return { home, keepNewFiles };
}

/** Windows lets only some users make a symbolic link, but anybody a junction to a folder or a hard link to a file. */
function linkWithoutPrivilege(userHome: string, home: string, entry: string): void {
  const [real, link] = [join(userHome, entry), join(home, entry)];
  try {
    if (statSync(real).isDirectory()) symlinkSync(real, link, 'junction');
    else linkSync(realpathSync(real), link);
  } catch (error) {
    // The top of a home holds files that Windows keeps locked, and Gemini CLI needs none of them.
    if (dirname(entry) !== '.') throw error;
  }
}

function sharedEntries(home: string): string[] {
  return LEVELS.filter((level) => existsSync(join(home, level)))
    .flatMap((level) => readdirSync(join(home, level)).map((name) => join(level, name)))
    .filter((entry) => !NOT_SHARED.has(entry));
}
