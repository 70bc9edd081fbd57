import { asAmount, asObject, asString, type JsonObject } from '../../../../protocol/json.js';
import { compareText, type Skill, UNKNOWN } from '../skill.js';

/** A skill from an index's line or a SKILL.md's front matter. What is missing or of the wrong type is unknown. */
export function skillFrom(id: string, fields: JsonObject): Skill {
  const targets: Record<string, string> = {};
  const stated = asObject(fields.targets) ?? {};
  for (const name of Object.keys(stated).sort(compareText)) targets[name] = text(stated[name]).toLowerCase();
  return {
    id,
    description: text(fields.description),
    category: text(fields.category),
    tags: list(fields.tags),
    risk: text(fields.risk).toLowerCase(),
    source: text(fields.source),
    setup: text(fields.setup),
    targets,
    requires: list(fields.requires ?? fields.dependencies),
    conflicts: list(fields.conflicts).filter((other) => other !== id),
    bytes: asAmount(fields.bytes) ?? null,
    path: asString(fields.path),
  };
}

function text(value: unknown): string {
  return asString(value)?.trim() || UNKNOWN;
}

function list(value: unknown): string[] {
  const items: unknown = typeof value === 'string' ? value.split(',') : value;
  return Array.isArray(items) ? items.flatMap((item) => asString(item)?.trim() || []) : [];
}
