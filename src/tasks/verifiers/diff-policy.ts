import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { asObject, parseObject } from '../../../protocol/json.js';
import { SETTINGS_FILE } from '../../settings/load.js';
import type { Evidence } from '../../store/task-records/records.js';
import { pathMatcher } from '../../system/path-patterns.js';
import { plural } from '../../system/text/units.js';
import { programsOf } from '../proof/test-files.js';
import { fileAt } from '../workspaces/changes.js';
import type { Site } from '../workspaces/site.js';
import type { Checks, ProposedChange } from './checks.js';

const NAMED_FILES = 5;
const CONFLICT_MARKER = /^(<{7}|>{7})( |\r?$)/m;
const STARTS_SCRIPT = /(?:^|[;&|(])\s*(?:\w+=\S*\s+)*(?:(?:ba|z)?sh\s+([\w./][\w./-]*)|([\w.-]*\/[\w./-]+))/g;
const STARTS_PACKAGE_SCRIPT = /\b(?:npm|pnpm|yarn|bun)\s+(?:-\S+\s+)*(?:run(?:-script)?\s+(?:-\S+\s+)*)?([\w:.-]+)/g;

/** Whether a change is of a shape that may be checked at all. */
export async function verifyDiff(site: Site, checks: Checks, { changes, commit }: ProposedChange): Promise<Evidence> {
  const result = (verdict: Evidence['verdict'], detail: string): Evidence => ({ verifier: 'diff', verdict, detail });
  const lines = changes.reduce((sum, file) => sum + file.lines, 0);
  if (changes.length === 0 && !checks.allowEmpty) return result('FAIL', 'no file was changed');

  for (const path of checks.conflicts ?? []) {
    if (CONFLICT_MARKER.test((await fileAt(site.git, commit, path)) ?? ''))
      return result('FAIL', `conflict markers are left in ${path}`);
  }

  const commands = checks.commands.concat(checks.measure ?? []);
  const yardsticks = programsOf(checks.measure ?? '').map((path) => `./${path}`);
  const isProtected = pathMatcher(
    [...checkDefinitions(commands, site.base.root), ...yardsticks, ...checks.protect],
    site.base.prefix,
  );
  const touched = changes.map(({ path }) => path).filter(isProtected);
  if (touched.length > 0) {
    const more = touched.length > NAMED_FILES ? ` and ${touched.length - NAMED_FILES} more` : '';
    return result('FAIL', `protected files were changed: ${touched.slice(0, NAMED_FILES).join(', ')}${more}`);
  }
  const isLifted = pathMatcher(
    checks.protect.flatMap((pattern) => /^!(.+)/.exec(pattern)?.[1] ?? []),
    site.base.prefix,
  );
  for (const { path } of changes.filter(
    (file) => posix.basename(file.path) === 'package.json' && !isLifted(file.path),
  )) {
    const script = await changedScript(site, commands, path, commit);
    if (script !== undefined) return result('FAIL', `the check's own script was changed: "${script}" in ${path}`);
  }
  if (lines > (checks.maxDiffLines ?? Number.POSITIVE_INFINITY)) {
    return result('FAIL', `${lines} lines were changed, and at most ${checks.maxDiffLines} may be`);
  }
  return result('PASS', `${plural(lines, 'line')} changed in ${plural(changes.length, 'file')}`);
}

/** The files that say what the check is. */
function checkDefinitions(commands: readonly string[], root: string): string[] {
  const scripts = commands
    .flatMap((line) => [...line.replaceAll(`${root}/`, './').matchAll(STARTS_SCRIPT)])
    .map(([, ofShell, direct]) => `./${ofShell ?? direct}`);
  const makefiles = commands.some((line) => /(^|[\s;&|])make\b/.test(line)) ? ['./{GNUm,M,m}akefile'] : [];
  return [SETTINGS_FILE, ...scripts, ...makefiles];
}

/** The rest of a package.json is the attempt's to change. */
async function changedScript(
  site: Site,
  commands: readonly string[],
  path: string,
  commit: string,
): Promise<string | undefined> {
  const scriptsAt = async (at: string): Promise<Record<string, unknown> | undefined> => {
    const text = await fileAt(site.git, at, path);
    return text === undefined ? undefined : (asObject(parseObject(text.replace(/^\uFEFF/, ''))?.scripts) ?? {});
  };
  const [before, after] = await Promise.all([scriptsAt(site.base.commit), scriptsAt(commit)]);
  if (before === undefined) return undefined;
  const startedBy = (line: unknown): string[] =>
    [...String(line).matchAll(STARTS_PACKAGE_SCRIPT)]
      .map(([, name]) => (name === 't' ? 'test' : name))
      .flatMap((name) => [`pre${name}`, `${name}`, `post${name}`]);
  const names = new Set(commands.flatMap(startedBy));
  for (const name of names) for (const next of startedBy(before[name])) names.add(next);
  return [...names].find((name) => !isDeepStrictEqual(before[name], after?.[name]));
}
