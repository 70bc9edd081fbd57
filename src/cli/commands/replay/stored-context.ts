import { type ControllerConfig, DEFAULT_CONFIG } from '../../../controller/config.js';
import type { Policy } from '../../../controller/policy.js';
import type { Overrides, RunContext } from '../../../runs/context.js';
import { isModulePath } from '../../../settings/loaded.js';
import { loadPolicy } from '../../../settings/policies/load-policy.js';
import type { RunLog } from '../../../store/retention/run-log.js';
import { SetupError } from '../../../system/setup-error.js';

/** A stored run is replayed with its own settings and policy, or with today's; the flags win over either. */
export async function storedContext(
  context: RunContext,
  { start }: RunLog,
  flags: Overrides & { currentSettings: boolean },
): Promise<RunContext> {
  const own = { ...DEFAULT_CONFIG, ...start.config };
  // What only a flag or the place could say, today's settings do not.
  const { ladder, warn_at, default_model, depth } = own;
  const enforce_stop = context.config.enforce_stop || own.enforce_stop;
  const base = flags.currentSettings ? { ...context.config, ladder, warn_at, default_model, depth, enforce_stop } : own;
  const config: ControllerConfig = {
    ...base,
    ladder: flags.ladder ?? base.ladder,
    limits: { ...base.limits, ...flags.limits },
    strategy: flags.strategy ?? base.strategy,
    enforce_stop: flags.stopLoops ?? base.enforce_stop,
    default_model: flags.model ?? base.default_model,
  };
  const isChosen = flags.policy !== undefined || flags.currentSettings;
  return { ...context, config, policy: isChosen ? context.policy : await policyNamed(start.policy, context.policy) };
}

/** A log names its policy, and never causes a module to be loaded. */
async function policyNamed(recorded: string, configured: Policy): Promise<Policy> {
  const name = recorded.replace(/@[^@]*$/, '');
  if (name === configured.name) return configured;
  const refusal = new SetupError(`it ran under the policy ${recorded}; name that one, or another, with --policy`);
  if (isModulePath(name)) throw refusal;
  return loadPolicy(name).catch(() => Promise.reject(refusal));
}
