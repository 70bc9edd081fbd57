import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { SetupError } from '../../../system/setup-error.js';
import { LIMITS, SKILL_FILE, type Skill } from '../skill.js';

/** Left behind by tools, not part of a skill. */
const LITTER = new Set(['.git', '.DS_Store', '__pycache__']);

export interface SkillFile {
  /** Below the skill's folder, with `/` between segments. */
  path: string;
  content: Buffer;
  executable: boolean;
}

/** The files of a catalog's skill. An index that names no `path` has them beside it, in `ID` or `skills/ID`. */
export function filesOf(root: string, { id, path }: Skill): SkillFile[] {
  const places = path === undefined ? [id, `skills/${id}`] : [path];
  const place = places.find(
    (each) => !isInside(root, resolve(root, each)) || existsSync(resolve(root, each, SKILL_FILE)),
  );
  if (place === undefined) {
    throw new SetupError(
      `${id} is only listed in the catalog: there is no ${resolve(root, places[0] ?? id, SKILL_FILE)}`,
    );
  }
  try {
    return readSkillFiles(root, place);
  } catch (cause) {
    throw new SetupError(`${id} is refused: ${(cause as Error).message}`, { cause });
  }
}

/** Throws on a path that leaves the skill's folder and on an oversized skill, before reading the file at fault. */
export function readSkillFiles(root: string, place: string): SkillFile[] {
  const folder = realOrSame(resolve(root, place));
  if (!isInside(root, folder)) throw new SetupError(`${place} leaves the catalog's folder`);
  const paths = listFiles(folder);
  if (paths.length > LIMITS.skillFiles) throw new SetupError(`it has over ${LIMITS.skillFiles} files`);
  let bytes = 0;
  return paths.map((path) => {
    const source = realOrSame(join(folder, path));
    if (!isInside(folder, source)) throw new SetupError(`${path} leaves the skill's folder`);
    const found = statSync(source, { throwIfNoEntry: false });
    if (!found?.isFile()) throw new SetupError(`${path} is not a regular file`);
    bytes += found.size;
    if (path === SKILL_FILE && found.size > LIMITS.skillFileBytes) {
      throw new SetupError(`its ${SKILL_FILE} is over ${LIMITS.skillFileBytes} bytes`);
    }
    if (bytes > LIMITS.skillBytes) throw new SetupError(`with ${path} it is over ${LIMITS.skillBytes} bytes`);
    return { path, content: readFileSync(source), executable: (found.mode & 0o100) !== 0 };
  });
}

/** Everything below a folder that is not itself one. Links are not followed. */
export function listFiles(folder: string): string[] {
  if (!existsSync(folder)) return [];
  if (!statSync(folder).isDirectory()) return [''];
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !LITTER.has(name))
    .flatMap((entry) =>
      entry.isDirectory() ? listFiles(join(folder, entry.name)).map((path) => `${entry.name}/${path}`) : entry.name,
    )
    .sort();
}

function realOrSame(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}

function isInside(folder: string, path: string): boolean {
  return path.startsWith(join(folder, sep));
}
