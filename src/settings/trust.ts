import { hash } from 'node:crypto';
import { existsSync, mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { valueAt } from '../../protocol/json.js';
import { LIMIT_NAMES } from '../../protocol/limit-names.js';
import { isModulePath } from './loaded.js';
import { NEEDS_TRUST, type Settings } from './schema.js';
import type { SettingsFile } from './settings-file.js';

/** The keys of a project's file that run commands, name remote endpoints or loosen the user's own limits. */
export function keysNeedingTrust(project: SettingsFile, user: Settings | undefined): string[] {
  const isPolicyName = (key: string): boolean =>
    key === 'controller.policy' && !isModulePath(project.parsed.controller.policy);
  const keys = [
    ...NEEDS_TRUST.filter((key) => !isPolicyName(key)),
    ...(user ? looseningKeys(project.parsed, user) : []),
  ];
  return keys.filter((key) => valueAt(project.written, key.split('.')) !== undefined);
}

export function isTrusted(home: string, file: SettingsFile): boolean {
  return existsSync(markOf(home, file));
}

export function grantTrust(home: string, file: SettingsFile): void {
  const mark = markOf(home, file);
  mkdirSync(dirname(mark), { recursive: true, mode: 0o700 });
  writeFileSync(mark, `${file.path}\n`, { mode: 0o600 });
}

export function revokeTrust(home: string, file: SettingsFile): void {
  rmSync(markOf(home, file), { force: true });
}

/** Trust is for this content in this place: the same command can mean something else in another project. */
function markOf(home: string, { path, digest }: SettingsFile): string {
  return join(home, 'trusted', hash('sha256', `${realpathSync(path)}\n${digest}`));
}

function looseningKeys(project: Settings, user: Settings): string[] {
  const raised = LIMIT_NAMES.filter(
    (name) => (project.limits[name] ?? 0) > (user.limits[name] ?? Number.POSITIVE_INFINITY),
  );
  const capsDollars = (user.limits.max_cost ?? user.limits.max_daily_cost) !== undefined;
  const hasLimits = LIMIT_NAMES.some((name) => user.limits[name] !== undefined);
  // A limit is also loosened by a lower price, by not reading the stream, or by a longer wait for the agent to end.
  const indirect: Record<string, boolean> = {
    prices: capsDollars,
    models: capsDollars && project.models.some((model) => model.price),
    'limits.apply_to': capsDollars && project.limits.apply_to !== 'all',
    streams: hasLimits,
    'runtime.max_line_bytes': hasLimits && project.runtime.max_line_bytes < user.runtime.max_line_bytes,
    'runtime.grace': hasLimits && project.runtime.grace > user.runtime.grace,
    'controller.stop_loops': user.controller.stop_loops && !project.controller.stop_loops,
    'server.require_token': user.server.require_token && !project.server.require_token,
    tools: user.tools.some((tool) => tool.permitted === false),
  };
  return [...raised.map((name) => `limits.${name}`), ...Object.keys(indirect).filter((key) => indirect[key])];
}
