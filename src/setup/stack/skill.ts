/** What a catalog does not say. It is never guessed. */
export const UNKNOWN = 'unknown';
export const SKILL_FILE = 'SKILL.md';
export const LIMITS = { skillFileBytes: 256 * 1024, skillBytes: 8 * 1024 * 1024, skillFiles: 500 };

const BYTES_A_TOKEN = 4;
/** The punctuation and location that a harness lists with each skill. */
const LISTING_TOKENS = 10;

export interface Skill {
  id: string;
  description: string;
  category: string;
  tags: string[];
  risk: string;
  source: string;
  setup: string;
  /** By harness: `supported` or `blocked`. A harness that is not named is unknown. */
  targets: Record<string, string>;
  requires: string[];
  conflicts: string[];
  /** The size of its SKILL.md. */
  bytes: number | null;
  /** Where its files are, relative to the catalog. */
  path?: string;
}

export interface SkillSummary extends Pick<Skill, 'id' | 'description' | 'risk' | 'setup'> {
  tokens_per_request: number;
  tokens_on_use: number | null;
}

/** An estimate. A harness sends every skill's name and description with each request, and the rest only on use. */
export function tokensPerRequest({ id, description }: Pick<Skill, 'id' | 'description'>): number {
  return LISTING_TOKENS + Math.ceil(Buffer.byteLength(id + description) / BYTES_A_TOKEN);
}

export function summarize(skill: Skill): SkillSummary {
  const { id, description, risk, setup, bytes } = skill;
  const onUse = bytes === null ? null : Math.ceil(bytes / BYTES_A_TOKEN);
  return { id, description, risk, setup, tokens_per_request: tokensPerRequest(skill), tokens_on_use: onUse };
}

export function totalTokens(skills: readonly Skill[]): number {
  return skills.reduce((sum, skill) => sum + tokensPerRequest(skill), 0);
}

/** By code unit, so that no order depends on the locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
