import { type Catalog, whyMissing } from './catalog/catalog.js';
import { filesOf } from './catalog/skill-files.js';
import { type Place, targetNames } from './place.js';
import { stackProblems } from './policy.js';
import type { Manifest } from './schemas.js';
import { type Skill, type SkillSummary, summarize, totalTokens } from './skill.js';

export interface Validation {
  valid: boolean;
  problems: string[];
  /** What does not break the manifest's rules but keeps it from being applied, such as a skill without files. */
  warnings: string[];
  skills: SkillSummary[];
  tokens_per_request: number;
}

/** Holds a manifest against its catalog and its own policy. */
export function validateStack(manifest: Manifest, catalog: Catalog, place: Place): Validation {
  const skills = skillsOf(manifest, catalog);
  const known = targetNames(place);
  const problems = [
    ...manifest.targets
      .filter((target) => !known.includes(target))
      .map((target) => `"${target}" is not a target; choose from ${known.join(', ')}`),
    ...manifest.skills.filter((id) => !catalog.byId.has(id)).map((id) => whyMissing(catalog, id)),
    ...stackProblems(skills, { ...manifest.policy, targets: manifest.targets }),
  ];
  if (manifest.catalog.digest !== catalog.digest) {
    problems.unshift(`the catalog has changed; to accept that, set catalog.digest to ${catalog.digest}`);
  }
  return {
    valid: problems.length === 0,
    problems,
    warnings: skills.flatMap((skill) => faultInFiles(catalog, skill)),
    skills: skills.map(summarize),
    tokens_per_request: totalTokens(skills),
  };
}

export function skillsOf(manifest: Manifest, catalog: Catalog): Skill[] {
  return [...new Set(manifest.skills)].sort().flatMap((id) => catalog.byId.get(id) ?? []);
}

function faultInFiles(catalog: Catalog, skill: Skill): string[] {
  try {
    filesOf(catalog.root, skill);
    return [];
  } catch (error) {
    return [(error as Error).message];
  }
}
