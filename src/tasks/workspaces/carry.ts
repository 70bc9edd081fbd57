import { constants, type Dirent, existsSync, type Stats } from 'node:fs';
import { copyFile, mkdir, readdir, readFile, readlink, realpath, stat, symlink, writeFile } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { messageOf, SetupError } from '../../system/setup-error.js';
import { type Move, pathWithin, relocateText } from './relocate.js';

/** Where installers write absolute paths: launchers, editable installs and package managers' records. */
export const NAMES_PATHS =
  /[/\\](\.bin|bin|Scripts)[/\\][^/\\]+$|\.(pth|egg-link)$|(__editable__|_editable_)[^/\\]*\.py$|(pyvenv\.cfg|direct_url\.json|\.modules\.yaml)$/;
const MAX_LAUNCHER_BYTES = 1024 * 1024;
const SKIPPED = new Set(['.git', '__pycache__']);

/**
 * Copies paths of the checkout into a worktree, with every link and launcher that led into the checkout now leading
 * into the worktree. A link or a hard link in place of the copy would test the checkout's code, and let an attempt write to it.
 */
export async function carryInto(move: Move, paths: readonly string[]): Promise<void> {
  const [root = ''] = move.from;
  for (const path of paths.filter((candidate) => existsSync(join(root, candidate)))) {
    try {
      const [source, target] = [await realpath(join(root, path)), join(move.to, path)];
      await mkdir(dirname(target), { recursive: true });
      await copyEntry(source, target, await stat(source), [
        { from: [source], to: target },
        { from: move.from, to: move.to },
      ]);
    } catch (error) {
      throw new SetupError(`cannot carry ${path} into a worktree: ${messageOf(error)}; use --setup COMMAND instead`);
    }
  }
}

async function copyEntry(source: string, target: string, kind: Dirent | Stats, moves: readonly Move[]): Promise<void> {
  if (kind.isSymbolicLink()) return copyLink(source, target, moves);
  if (kind.isFile()) return copyOneFile(source, target, moves);
  // The worktrees themselves may be kept inside the checkout.
  if (!kind.isDirectory() || moves.some(({ to }) => to === source)) return;
  await mkdir(target, { recursive: true });
  const entries = (await readdir(source, { withFileTypes: true })).filter(({ name }) => !SKIPPED.has(name));
  const copy = (entry: Dirent): Promise<void> =>
    copyEntry(join(source, entry.name), join(target, entry.name), entry, moves);
  // Folders go one at a time, which bounds the work in flight.
  await Promise.all(entries.filter((entry) => !entry.isDirectory()).map(copy));
  for (const entry of entries.filter((candidate) => candidate.isDirectory())) await copy(entry);
}

async function copyLink(source: string, target: string, moves: readonly Move[]): Promise<void> {
  const destination = resolve(dirname(source), await readlink(source));
  const [moved] = moves.flatMap(({ from, to }) =>
    from.flatMap((folder) => pathWithin(folder, destination) ?? []).map((inner) => join(to, inner)),
  );
  const isFolder = (await stat(source).catch(() => undefined))?.isDirectory();
  const text = moved === undefined ? destination : relative(dirname(target), moved) || '.';
  await symlink(text, target, isFolder ? 'junction' : 'file');
}

async function copyOneFile(source: string, target: string, moves: readonly Move[]): Promise<void> {
  await copyFile(source, target, constants.COPYFILE_FICLONE);
  if (!NAMES_PATHS.test(source) || (await stat(source)).size > MAX_LAUNCHER_BYTES) return;
  const text = await readFile(source, 'utf8');
  const moved = moves.reduce((result, move) => relocateText(result, move), text);
  if (moved === text) return;
  if (!text.includes('\0')) return writeFile(target, moved);
  // A compiled program names its source folder for debugging; only a launcher would go there.
  if (/[/\\]Scripts[/\\][^/\\]+\.exe$/.test(source)) throw new Error(`${source} starts the checkout's own code`);
}
