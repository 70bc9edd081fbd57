import {
  constants,
  copyFileSync,
  existsSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { messageOf, SetupError } from '../../../system/setup-error.js';
import { isReadable, onDisk, pathText, rawPath, stampOf, statsAt, walk } from '../files/disk.js';
import { ancestry, FOLDER, kindOf, LINK, parentOf, recordedMode, usualMode } from '../files/entries.js';
import { type Move, pathWithin, relocateText } from '../relocate.js';

/** Where installers write absolute paths: launchers, editable installs and package managers' records. */
export const NAMES_PATHS =
  /[/\\](\.bin|bin|Scripts)[/\\][^/\\]+$|\.(pth|egg-link)$|(__editable__|_editable_)[^/\\]*\.py$|(pyvenv\.cfg|direct_url\.json|\.modules\.yaml)$/;
const MAX_LAUNCHER_BYTES = 1024 * 1024;

/** A carried path of the checkout, and where it really lies if it is a link. */
interface Origin {
  path: string;
  source: string;
}

/** What a workspace is to hold at a path: an entry of the base, or one of the checkout's with its stamp as the ID. */
export interface Wanted {
  mode: number;
  id: string | number;
  origin?: Origin;
}

/** Adds all that lies at these paths of the checkout. The data folder may be among it, and is left out. */
export async function addCarried(
  wanted: Map<string, Wanted>,
  root: string,
  paths: readonly string[],
  home: string,
  withheld?: RegExp,
): Promise<void> {
  const ownData = realpathSync(home);
  for (const text of paths.filter((candidate) => existsSync(join(root, candidate)))) {
    const origin = { path: rawPath(text), source: realpathSync(join(root, text)) };
    for (const folder of ancestry(parentOf(origin.path)))
      if (folder !== '' && !wanted.has(folder)) wanted.set(folder, { mode: usualMode(FOLDER), id: '' });
    const top = statSync(origin.source);
    wanted.set(origin.path, { mode: recordedMode(top.mode), id: top.isDirectory() ? '' : stampOf(top), origin });
    await walk(origin.source, '', (inner, stats) => {
      const isFolder = stats.isDirectory();
      if (withheld?.test(`${origin.path}/${inner}${isFolder ? '/' : ''}`)) return false;
      if (
        isFolder
          ? inner.endsWith('__pycache__') || onDisk(origin.source, inner) === ownData
          : !stats.isFile() && !stats.isSymbolicLink()
      )
        return false;
      wanted.set(`${origin.path}/${inner}`, {
        mode: recordedMode(stats.mode),
        id: isFolder ? '' : stampOf(stats),
        origin,
      });
      return true;
    });
  }
}

/**
 * Copies a file or a link, so that what led into the checkout now leads into the workspace. A link or a hard link in
 * place of the copy would test the checkout's code, and let an attempt write to it. Gives whether the copy names the
 * workspace by its full path.
 */
export function carryOver(move: Move, path: string, { mode }: Wanted, origin: Origin): boolean {
  const inner = path.slice(origin.path.length + 1);
  const [source, target] = [join(origin.source, pathText(inner)), join(move.to, pathText(path))];
  const moves = [
    { from: [origin.source], to: join(move.to, pathText(origin.path)) },
    { from: move.from, to: move.to },
  ];
  try {
    if (kindOf({ mode }) === LINK) return copyLink(source, target, moves);
    copyFileSync(onDisk(origin.source, inner), onDisk(move.to, path), constants.COPYFILE_FICLONE);
    return NAMES_PATHS.test(source) && redirectLauncher(source, target, moves);
  } catch (error) {
    // The user may remove a package while a task runs, and what they may not read their tests cannot need.
    const stats = statsAt(origin.source, inner);
    if (stats === undefined || !isReadable(origin.source, inner, stats)) return false;
    throw new SetupError(
      `cannot carry ${pathText(origin.path)} into a worktree: ${messageOf(error)}; use --setup COMMAND instead`,
    );
  }
}

function copyLink(source: string, target: string, moves: readonly Move[]): boolean {
  const destination = resolve(dirname(source), readlinkSync(source));
  const [moved] = moves.flatMap(({ from, to }) =>
    from.flatMap((folder) => pathWithin(folder, destination) ?? []).map((inner) => join(to, inner)),
  );
  const isFolder = existsSync(source) && statSync(source).isDirectory();
  const text = moved === undefined ? destination : relative(dirname(target), moved) || '.';
  symlinkSync(text, target, isFolder ? 'junction' : 'file');
  // A junction always holds a full path.
  return isFolder && process.platform === 'win32';
}

function redirectLauncher(source: string, target: string, moves: readonly Move[]): boolean {
  if (statSync(source).size > MAX_LAUNCHER_BYTES) return false;
  const text = readFileSync(source, 'utf8');
  const moved = moves.reduce((result, move) => relocateText(result, move), text);
  if (moved === text) return false;
  if (!text.includes('\0')) writeFileSync(target, moved);
  // A compiled program names its source folder for debugging; only a launcher would go there.
  else if (/[/\\]Scripts[/\\][^/\\]+\.exe$/.test(source)) throw new Error(`${source} starts the checkout's own code`);
  return true;
}
