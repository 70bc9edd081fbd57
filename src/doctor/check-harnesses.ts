import { quote } from 'shlex';
import type { Bridge, Environment } from '../../protocol/bridge.js';
import { findHarnesses } from '../adapters/harnesses.js';
import { loadAdapters } from '../adapters/load.js';
import { advice, type Finding, ok, problem } from './finding.js';

export async function checkHarnesses(
  bridges: readonly Bridge[],
  place: { cwd: string; env: Environment },
): Promise<Finding[]> {
  const harnesses = await findHarnesses(bridges, place.env);
  const found = harnesses.flatMap(({ name, path, version }) => {
    if (path === null) return [];
    if (version !== null) return ok(name, `${version} at ${path}`);
    return advice(name, `${path} does not say its version`, `${quote(path)} --version`);
  });
  const sought = harnesses.flatMap(({ executable }) => executable ?? []).join(', ');
  return found.length > 0 ? found : [advice('agents', `none of ${sought} is on PATH`, 'aac adapters')];
}

export async function checkAdapters(home: string): Promise<Finding[]> {
  return (await loadAdapters(home)).map(({ name, source, problem: why }) =>
    why === undefined
      ? ok(`adapter ${name}`, source ?? 'it loads')
      : problem(`adapter ${name}`, why, `aac adapter remove ${quote(name)}`),
  );
}
