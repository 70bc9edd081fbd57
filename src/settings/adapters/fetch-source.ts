import { existsSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { asObject, parseObject } from '../../../protocol/json.js';
import { redact } from '../../system/redaction/redact.js';
import { SetupError } from '../../system/setup-error.js';

const TARBALL = /\.(tgz|tar\.gz)$/;
const LOOKS_LIKE_A_PATH = /^[.~]|\.([cm]?[jt]s|tgz|tar\.gz)$/;
const LINK_NAME = 'linked-bridge';

export interface Fetched {
  /** What a module in the folder imports it by. */
  specifier: string;
  /** As the user named it, with a path made absolute. */
  source: string;
}

/** Makes a module, a package's folder, a tarball or an npm package importable from `folder`. */
export async function fetchSource(given: string, cwd: string, folder: string): Promise<Fetched> {
  const path = resolve(cwd, given);
  if (!existsSync(path)) {
    // A mistyped path must not fetch a stranger's package of that name. npm reads `a/b` as a GitHub repository.
    const isPath = isAbsolute(given) || LOOKS_LIKE_A_PATH.test(given) || /^[^@:]*[\\/]/.test(given);
    if (isPath) throw new SetupError(`there is no ${path}; for a package with a name like that, add @latest`);
    return { specifier: await installPackage(given, folder), source: redact(given) };
  }
  if (TARBALL.test(path)) return { specifier: await installPackage(path, folder), source: path };
  if (!statSync(path).isDirectory()) return { specifier: pathToFileURL(path).href, source: path };
  if (!existsSync(join(path, 'package.json')))
    throw new SetupError(`${path} has no package.json; name the module in it`);
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(path, join(folder, 'node_modules', LINK_NAME), 'junction');
  return { specifier: LINK_NAME, source: path };
}

/** Gives the package's name. Its install scripts do not run. */
async function installPackage(spec: string, folder: string): Promise<string> {
  const manifest = join(folder, 'package.json');
  writeFileSync(manifest, '{"private":true}\n');
  const flags = ['--prefix', folder, '--save', '--ignore-scripts', '--omit=peer', '--no-audit', '--no-fund'];
  const npm = await execa('npm', ['install', ...flags, '--', spec], { cwd: folder, stdin: 'ignore', reject: false });
  const [name] = Object.keys(asObject(parseObject(readFileSync(manifest, 'utf8'))?.dependencies) ?? {});
  if (!npm.failed && name !== undefined) return name;
  throw new SetupError(redact(`npm could not install ${spec}:\n${npm.stderr || npm.shortMessage}`));
}
