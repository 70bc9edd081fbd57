import { quote } from 'shlex';
import type { Bridge, Environment } from '../../../protocol/bridge.js';
import { loadAdapters } from '../../settings/adapters/load.js';
import { checkHooks } from '../install/check.js';
import { findHarnesses } from '../inventory/harnesses.js';
import { advice, type Finding, ok, problem } from './finding.js';

export async function checkHarnesses(bridges: readonly Bridge[], env: Environment): Promise<Finding[]> {
  const harnesses = await findHarnesses(bridges, env);
  const found = harnesses.flatMap(({ name, path, version }) => {
    if (path === null) return [];
    if (version !== null) return ok(name, `${version} at ${path}`);
    return advice(name, `${path} does not say its version`, `${quote(path)} --version`);
  });
  const sought = harnesses.flatMap(({ executable }) => executable ?? []).join(', ');
  return found.length > 0 ? found : [advice('agents', `none of ${sought} is on PATH`, 'aac adapters')];
}

export async function checkInstalls(bridges: readonly Bridge[], cwd: string, env: Environment): Promise<Finding[]> {
  return (await checkHooks({ cwd, env, bridges })).flatMap(({ harness, scopes, problems }) => {
    const check = `${harness} hooks`;
    if (problems.length > 0)
      return problems.map((found) => problem(check, found.problem.replace(`${harness}: `, ''), found.remedy));
    if (scopes.length > 0) return ok(check, `installed for the ${scopes.join(' and the ')}`);
    return advice(check, 'not installed, so aac sees only the runs that it starts', `aac install ${harness}`);
  });
}

export async function checkAdapters(home: string): Promise<Finding[]> {
  return (await loadAdapters(home)).map(({ name, source, problem: why }) =>
    why === undefined
      ? ok(`adapter ${name}`, source ?? 'it loads')
      : problem(`adapter ${name}`, why, `aac adapter remove ${quote(name)}`),
  );
}
