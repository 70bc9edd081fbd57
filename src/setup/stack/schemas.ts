// The dashboard bundles this file for the browser, so it imports nothing of Node's.
import * as z from 'zod';

export const MANIFEST_NAME = 'aac-stack.json';
export const RISKS = ['none', 'safe', 'critical', 'offensive', 'unknown'] as const;
export const SCOPES = ['project', 'user'] as const;
/** An ID becomes a folder's name, so it is one plain path segment. */
export const SKILL_ID = /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,127}(?<!\.)$/u;

const skillId = z.string().regex(SKILL_ID, 'expected a plain folder name');
const digest = z.string().regex(/^[0-9a-f]{64}$/, 'expected 64 hexadecimal digits');
const goals = z.array(z.string().trim().min(1).max(500)).max(50);
const policy = {
  allowed_risk: z
    .array(z.string().trim().toLowerCase())
    .default(['none', 'safe'])
    .describe(`Such as ${RISKS.join(', ')}`),
  token_budget: z.int().nonnegative().optional().describe('The most tokens that the skills may add to each request'),
};

export const profileSchema = z.object({
  goals: goals.min(1).describe('What the skills must cover, a few words each'),
  optional_goals: goals.default([]),
  intent: z.string().max(2000).optional().describe('The kind of work'),
  profile: z
    .union([z.string(), z.record(z.string(), z.unknown())])
    .optional()
    .describe('Facts about the project, such as languages, frameworks and constraints'),
  targets: z.array(z.string()).default([]).describe('The harnesses that will load the skills. Default: any'),
  ...policy,
});

export const manifestSchema = z.strictObject({
  version: z.literal(1),
  /** `path` is relative to the manifest. */
  catalog: z.strictObject({ digest, path: z.string().optional() }),
  targets: z.array(z.string()).min(1),
  scope: z.enum(SCOPES).default('project'),
  goals,
  policy: z.strictObject(policy),
  skills: z.array(skillId).max(500),
});

const operationSchema = z.strictObject({
  action: z.enum(['install', 'update', 'remove']),
  target: z.string(),
  skill: skillId,
  folder: z.string(),
  /** `sha256` and `bytes` are of the new content, and null for a deletion. */
  files: z.array(z.strictObject({ path: z.string(), sha256: digest.nullable(), bytes: z.int().nullable() })),
});

export const planSchema = z.strictObject({
  version: z.literal(1),
  digest,
  manifest: manifestSchema,
  /** An estimate, for the manifest's skills in one harness. */
  tokens_per_request: z.int(),
  operations: z.array(operationSchema),
});

export type Profile = z.infer<typeof profileSchema>;
export type Manifest = z.infer<typeof manifestSchema>;
export type SkillRules = { allowed_risk: readonly string[]; token_budget?: number; targets: readonly string[] };
export type Operation = z.infer<typeof operationSchema>;
export type StackPlan = z.infer<typeof planSchema>;
