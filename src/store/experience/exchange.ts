import * as z from 'zod';
import { redact } from '../../system/redaction/redact.js';
import { SetupError } from '../../system/setup-error.js';
import { type Database, patiently } from '../database.js';
import { goalKey } from './matching/same-goal.js';
import { type Experience, LIMITS } from './records.js';
import { reasonToWithhold, redactedSteps } from './remember.js';
import { holdsSecret } from './secrets.js';
import { insertExperience } from './write.js';

const FORMAT = 1;
const MAX_GOAL = 2 ** 20;
const MAX_TIME = 8.64e15;
const UNSAFE_PART = /^(?:\.{0,2}|\.git[. ]*(?::.*)?|git~1)$/i;

const name = z.string().max(1000);
const objectId = z.string().regex(/^[\da-f]{40}(?:[\da-f]{24})?$/);
const path = z.string().max(4096).refine(isInside, 'is not a path inside the repository');
const step = z.object({
  name,
  kind: name.optional(),
  input: name,
  paths: z.array(name).optional(),
  ok: z.boolean().optional(),
});

const exportedSchema = z
  .object({
    format: z.literal(FORMAT),
    id: z.string().regex(/^[\da-f]{32}$/),
    kind: z.enum(['result', 'failure', 'answer']),
    repository: name.min(1),
    folder: name.refine((text) => text === '' || (text.endsWith('/') && isInside(text.slice(0, -1))), 'is no folder'),
    goal: z.string().max(MAX_GOAL),
    created_at: z.int().min(0).max(MAX_TIME),
    task: name.nullable(),
    model: name.nullable(),
    usd: z.number().min(0).nullable(),
    trajectory: z.array(step).max(LIMITS.steps),
    changed: z.array(path).max(LIMITS.files),
    files: z.array(z.object({ path, hash: objectId.nullable() })).max(LIMITS.files),
    patch_base64: z
      .base64()
      .max(Math.ceil(LIMITS.patchBytes / 3) * 4)
      .nullable(),
    tree: objectId.nullable(),
    text: z.string().max(LIMITS.text),
  })
  .refine(({ kind, tree }) => (kind === 'answer') === (tree !== null), {
    path: ['tree'],
    error: 'must be there for an answer, and only then',
  })
  .refine(
    ({ patch_base64, changed, files }) => {
      const hashed = new Set(files.map((file) => file.path));
      return patch_base64 === null || (changed.length > 0 && changed.every((file) => hashed.has(file)));
    },
    { path: ['files'], error: 'must have every file that the patch changes' },
  );

export type ExportedExperience = z.infer<typeof exportedSchema>;

/** Plain JSON, without what only this machine knows: its uses, and whether it is retired. */
export function exportExperience(experience: Experience): ExportedExperience {
  const { id, kind, repository, folder, goal, created_at, task, model, usd, trajectory, changed, tree, text } =
    experience;
  const files = Object.entries(experience.files).map(([file, hash]) => ({ path: file, hash }));
  const patch_base64 = experience.patch?.toString('base64') ?? null;
  const about = { id, kind, repository, folder, goal, created_at, task, model, usd };
  return { format: FORMAT, ...about, trajectory, changed, files, patch_base64, tree, text };
}

/** Checks what came from elsewhere and stores it. One that is here already, even retired, stays as it is. */
export function importExperience(db: Database, json: unknown, repository: string): { id: string; added: boolean } {
  const parsed = exportedSchema.safeParse(json);
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw new SetupError(`not a valid experience: ${issue?.path.join('.') || 'the value'}: ${issue?.message}`);
  }
  const { format: _, patch_base64, files, ...given } = parsed.data;
  if (given.repository !== repository) throw new SetupError(`the experience ${given.id} is of another repository`);
  if (given.kind === 'answer' && holdsSecret(given.text)) {
    throw new SetupError('not a valid experience: text: seems to hold a secret');
  }
  const patch = Buffer.from((given.kind === 'result' && patch_base64) || '', 'base64');
  const experience: Experience = {
    ...given,
    goal: redact(given.goal),
    text: given.kind === 'answer' ? given.text : redact(given.text),
    trajectory: redactedSteps(given.trajectory),
    files: Object.fromEntries(files.map((file) => [file.path, file.hash])),
    patch: reasonToWithhold(patch, files.length) ? null : patch,
  };
  const insert = db.transaction(() => insertExperience(db, experience, goalKey(given.goal), 'imported'));
  return { id: given.id, added: patiently(db, () => insert.immediate()) };
}

function isInside(file: string): boolean {
  return !/^[a-z]:|\0/i.test(file) && !file.split(/[/\\]/).some((part) => UNSAFE_PART.test(part));
}
