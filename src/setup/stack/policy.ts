import type { SkillRules } from './schemas.js';
import { type Skill, totalTokens } from './skill.js';

export type SkillsById = ReadonlyMap<string, Skill>;

/** Why a policy does not allow a skill. With no targets named, a skill that any harness blocks is not allowed. */
export function objectionTo(skill: Skill, policy: SkillRules): string | undefined {
  const named = policy.targets.length > 0 ? policy.targets : Object.keys(skill.targets);
  const blocked = named.filter((target) => skill.targets[target] === 'blocked');
  if (blocked.length > 0) return `${skill.id} is blocked for ${blocked.join(' and ')}`;
  if (policy.allowed_risk.includes(skill.risk)) return undefined;
  return `${skill.id} has the risk "${skill.risk}", which allowed_risk does not list`;
}

/** Everything that keeps these skills from being installed together. */
export function stackProblems(skills: readonly Skill[], policy: SkillRules): string[] {
  const ids = new Set(skills.map(({ id }) => id));
  const problems = skills.flatMap((skill) => [
    ...[objectionTo(skill, policy) ?? []].flat(),
    ...skill.requires.filter((id) => !ids.has(id)).map((id) => `${skill.id} requires ${id}`),
    ...skill.conflicts.filter((id) => ids.has(id)).map((id) => `${skill.id} conflicts with ${id}`),
  ]);
  const tokens = totalTokens(skills);
  if (policy.token_budget !== undefined && tokens > policy.token_budget) {
    problems.push(`about ${tokens} tokens a request is over the token_budget of ${policy.token_budget}`);
  }
  return problems;
}

/** A skill, then all that it requires, as far as the catalog has them. */
export function withDependencies(skill: Skill, catalog: SkillsById): Skill[] {
  const found = new Set([skill]);
  for (const { requires } of found) {
    for (const required of requires.flatMap((id) => catalog.get(id) ?? [])) found.add(required);
  }
  return [...found];
}
