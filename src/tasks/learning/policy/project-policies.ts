import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { RunContext } from '../../../runs/context.js';
import { folderOf, isModulePath } from '../../../settings/loaded.js';
import { loadPolicy } from '../../../settings/policies/load-policy.js';
import { messageOf, SetupError } from '../../../system/setup-error.js';
import { isSamePolicy, type PolicyChange, type PolicyId, standingPromotions } from './records.js';

export interface ProjectPolicies {
  active: PolicyId;
  chosen_by: 'flag' | 'settings' | 'promotion' | 'default';
  /** Absent when there is none, or it is the active one. */
  candidate?: PolicyId;
  warnings: string[];
}

/** A flag wins over the settings, and they win over a promotion. */
export async function projectPolicies(
  context: RunContext,
  changes: readonly PolicyChange[],
  flag?: string,
): Promise<ProjectPolicies> {
  const { settings, cwd } = context;
  const warnings: string[] = [];
  const identifyOrWarn = (name: string): Promise<PolicyId | undefined> =>
    identify(name, folderOf(context, 'learning.candidate')).catch((error) => void warnings.push(messageOf(error)));

  const named = flag ?? settings.controller.policy;
  let active = await identify(named, cwd);
  let chosen_by: ProjectPolicies['chosen_by'] = flag ? 'flag' : named === 'rules' ? 'default' : 'settings';
  const promoted = chosen_by === 'default' ? standingPromotions(changes).at(-1)?.to : undefined;
  const current = promoted && (await identifyOrWarn(promoted.name));
  if (promoted && current && isModulePath(current.name) && !isSamePolicy(current, promoted)) {
    warnings.push(`the policy ${promoted.name} has changed since its promotion, so the rule policy decides`);
  } else if (current) [active, chosen_by] = [current, 'promotion'];

  const shadowed = settings.learning.candidate;
  const candidate = shadowed === 'none' ? undefined : await identifyOrWarn(shadowed);
  return {
    active,
    chosen_by,
    candidate: candidate && !isSamePolicy(candidate, active) ? candidate : undefined,
    warnings,
  };
}

async function identify(name: string, folder: string): Promise<PolicyId> {
  if (!isModulePath(name)) return { name, version: (await loadPolicy(name)).version ?? '' };
  const path = resolve(folder, name);
  try {
    return { name: path, version: hash('sha256', readFileSync(path)).slice(0, 12) };
  } catch (error) {
    throw new SetupError(`cannot load the policy ${path}: ${messageOf(error)}`);
  }
}
