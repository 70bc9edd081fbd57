import { resolve } from 'node:path';
import { DEFAULT_WEIGHTS } from '../../protocol/actions.js';
import type { Bridge, Environment } from '../../protocol/bridge.js';
import type { ControllerConfig, Limits } from '../controller/config.js';
import type { Policy } from '../controller/policy.js';
import type { LoadedSettings } from '../settings/loaded.js';
import { isModulePath } from '../settings/loaded.js';
import { loadPolicy } from '../settings/policies/load-policy.js';
import { catalogIn } from '../settings/pricing/prices.js';
import type { Settings } from '../settings/schema.js';
import type { LedgerPort } from '../store/ledger-port.js';
import type { PriceSources } from '../supervisor/loop/price-events.js';
import { availableBridges } from './bridges.js';

/** What flags, or a program's options, say over the settings. */
export interface Overrides {
  limits?: Limits;
  ladder?: readonly string[];
  model?: string;
  policy?: string | Policy;
  strategy?: ControllerConfig['strategy'];
  steer?: boolean;
  stopLoops?: boolean;
  reuse?: boolean;
}

/** All that is needed to open runs. One serves any number of them. */
export interface RunContext extends LoadedSettings {
  cwd: string;
  env: Environment;
  config: ControllerConfig;
  policy: Policy;
  prices: PriceSources;
  bridges: readonly Bridge[];
  /** Without it nothing is stored, as in a replay. */
  ledger?: LedgerPort;
  /** False keeps experience from a native agent. */
  reuse?: boolean;
}

export async function createContext(
  loaded: LoadedSettings,
  place: Pick<RunContext, 'cwd' | 'env' | 'ledger'>,
  overrides: Overrides = {},
): Promise<RunContext> {
  const { settings } = loaded;
  const chosen = overrides.policy ?? settings.controller.policy;
  const policy =
    typeof chosen === 'string' ? await loadPolicy(isModulePath(chosen) ? resolve(place.cwd, chosen) : chosen) : chosen;
  const config = controllerConfig(settings, overrides, place.env);
  return {
    ...loaded,
    ...place,
    config,
    policy,
    reuse: overrides.reuse,
    prices: priceSources(settings, loaded.home),
    bridges: await availableBridges(loaded),
  };
}

export function controllerConfig(settings: Settings, overrides: Overrides, env: Environment): ControllerConfig {
  const { models, tools, subagents, controller } = settings;
  const { apply_to, warn_at, ...limits } = settings.limits;
  return {
    ladder: overrides.ladder ?? [],
    models,
    tools,
    subagents,
    fallback_models: controller.fallback_models,
    review_fallback: controller.review_fallback,
    strategy: overrides.strategy ?? controller.strategy,
    max_escalations: controller.max_escalations,
    weights: { ...DEFAULT_WEIGHTS, ...controller.weights },
    limits: { ...limits, ...overrides.limits },
    caps_apply_to: apply_to,
    warn_at: overrides.steer && warn_at < 1 ? warn_at : null,
    enforce_stop: overrides.stopLoops ?? (overrides.steer === true || controller.stop_loops),
    default_model: overrides.model,
    depth: Math.max(0, Number.parseInt(env.AAC_DEPTH ?? '', 10) || 0),
  };
}

/** Without `home`, the catalog is the one that ships with the package. */
export function priceSources({ models, prices }: Settings, home?: string): PriceSources {
  const ofModels = models.flatMap(({ id, price }) => (price ? [[id, price] as const] : []));
  return { configured: new Map([...ofModels, ...Object.entries(prices)]), catalog: catalogIn(home) };
}
