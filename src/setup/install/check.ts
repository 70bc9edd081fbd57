import type { Bridge, Environment } from '../../../protocol/bridge.js';
import type { InstallScope } from '../../../protocol/install.js';
import { messageOf } from '../../system/setup-error.js';
import { chooseHarnesses, type InstallTarget, installTargetOf } from './install-target.js';
import { installedHarnesses, planInstall } from './plan-install.js';

const SCOPES = ['user', 'project'] as const;
const WHAT_IS_WRONG = {
  hooks: 'its hooks are missing, or name another copy of aac or of Node',
  trust: 'its hooks are not trusted, so it skips them without a word',
  mcp: "aac's MCP server is missing, or names another copy of aac or of Node",
};

export interface HookCheck {
  harness: string;
  /** Empty when aac is not installed for it. */
  scopes: InstallScope[];
  problems: { problem: string; remedy: string }[];
}

/** Compares each harness that is in use with what `aac install` would make of it. It changes nothing of the user's. */
export async function checkHooks(place: {
  cwd: string;
  env: Environment;
  bridges: readonly Bridge[];
}): Promise<HookCheck[]> {
  const { cwd, env, bridges } = place;
  const targets = SCOPES.map((scope) => installTargetOf(scope, cwd, env));
  const inUse = await chooseHarnesses(installTargetOf('user', cwd, env), bridges, []);
  const checks = await Promise.all(
    bridges.filter(({ installer }) => installer).map((bridge) => check(targets, bridge)),
  );
  return checks.filter(({ harness, scopes }) => scopes.length > 0 || inUse.some(({ name }) => name === harness));
}

async function check(targets: readonly InstallTarget[], bridge: Bridge): Promise<HookCheck> {
  const harness = bridge.name;
  try {
    const installed = targets.filter((target) => installedHarnesses(target).includes(harness));
    const problems = await Promise.all(installed.map((target) => problemsAt(target, bridge)));
    return { harness, scopes: installed.map(({ scope }) => scope), problems: problems.flat() };
  } catch (error) {
    return {
      harness,
      scopes: [],
      problems: [{ problem: messageOf(error), remedy: `mend that, then run: aac install ${harness}` }],
    };
  }
}

async function problemsAt(target: InstallTarget, bridge: Bridge): Promise<HookCheck['problems']> {
  const { missing, obstacle, error } = await planInstall(target, bridge);
  const remedy = `aac install ${bridge.name}${target.scope === 'user' ? '' : ' --scope project'}`;
  const lacking = Object.entries(WHAT_IS_WRONG).filter(([purpose]) => missing.some((each) => each.purpose === purpose));
  const blocking = [error, obstacle && `its hooks do not run: ${obstacle}`].filter((text) => text !== undefined);
  return [
    ...blocking.map((text) => ({ problem: `${bridge.name}: ${text}`, remedy: `mend that, then run: ${remedy}` })),
    ...lacking.map(([, text]) => ({ problem: `${bridge.name}: ${text}`, remedy })),
  ];
}
