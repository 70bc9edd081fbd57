import type { Policy } from '../../controller/policy.js';
import { rulePolicy } from '../../controller/rules/rule-policy.js';
import { SetupError } from '../../system/setup-error.js';
import { isModulePath } from '../loaded.js';

const SHIPPED: Record<string, () => Promise<Policy>> = {
  rules: async () => rulePolicy,
  learned: async () => (await import('../../controller/learned/learned-policy.js')).learnedPolicy,
};

/** A shipped policy by its name, or the default export of a module by its absolute path. */
export async function loadPolicy(name: string): Promise<Policy> {
  if (isModulePath(name)) return (await import('./module-policy.js')).loadModulePolicy(name);
  const load = Object.hasOwn(SHIPPED, name) ? SHIPPED[name] : undefined;
  if (load) return load();
  throw new SetupError(
    `there is no policy "${name}"; use ${Object.keys(SHIPPED).join(', ')} or a module's path, such as ./policy.mjs`,
  );
}
