import type { Environment } from '../../../protocol/bridge.js';
import type { LimitName } from '../../../protocol/summary.js';
import type { ControllerConfig } from '../../controller/config.js';
import { controllerConfig, priceSources } from '../../runs/context.js';
import { loadSettings } from '../../settings/load.js';
import { type Settings, settingsSchema } from '../../settings/schema.js';
import { withheldNotice } from '../../settings/withheld.js';
import { messageOf } from '../../system/setup-error.js';
import type { HookSettings } from './hook-settings.js';
import type { HookSession } from './session-file.js';

/** Settings that cannot be read cost a warning. The session then keeps those that it had, or takes the user's own. */
export async function readHookSettings(
  session: HookSession,
  home: string,
  env: Environment,
  stamp: string,
): Promise<HookSettings> {
  try {
    const loaded = await loadSettings({ cwd: session.cwd, env });
    const notice = withheldNotice(loaded);
    if (notice) session.warnings.push(notice);
    return { ...forHooks(loaded.settings), stamp };
  } catch (error) {
    session.warnings.push(`${messageOf(error)}; going on without that file`);
    if (session.settings) return { ...session.settings, stamp };
    const [own] = await Promise.allSettled([loadSettings({ cwd: home, env })]);
    return { ...forHooks(own.status === 'fulfilled' ? own.value.settings : settingsSchema.parse({})), stamp };
  }
}

export function hookConfig(settings: Settings): ControllerConfig {
  const config = controllerConfig(settings, { steer: true, stopLoops: settings.controller.stop_loops }, {});
  const holds = ([name]: [string, number]): boolean => !settings.hooks.ignore_limits.includes(name as LimitName);
  const limits = Object.fromEntries(Object.entries(config.limits).filter(holds));
  // The user chooses the model and the tools of an interactive session.
  return { ...config, models: [], tools: [], subagents: [], fallback_models: [], limits };
}

function forHooks(settings: Settings): Omit<HookSettings, 'stamp'> {
  const { controller, retention, runtime, team, telemetry } = settings;
  return {
    config: hookConfig(settings),
    prices: priceSources(settings).configured,
    settings: { ...settingsSchema.parse({}), controller, retention, runtime, team, telemetry },
  };
}
