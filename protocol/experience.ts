import * as z from 'zod';

const stepSchema = z.object({
  name: z.string(),
  kind: z.string().optional(),
  input: z.string().describe('Its command or main argument, redacted and shortened'),
  paths: z.array(z.string()).optional(),
  ok: z.boolean().optional(),
});

const experienceSchema = z.object({
  id: z.string(),
  goal: z.string(),
  summary: z.string().describe("The earlier agent's last words"),
  trajectory: z.array(stepSchema).describe('The tool calls that led to the result'),
  changed: z.array(z.string()).describe('Paths from the top of the repository'),
  patch: z.string().nullable().describe('For `git apply` at the top of the repository. Null when it is not UTF-8'),
});

export const fetchedSchema = z.object({
  id: z.union([z.string(), z.number()]).optional().describe('The ID of the `fetch` that it answers'),
  experience: experienceSchema.nullable().describe('Null when this run was not offered it'),
});

/** A verified earlier result, as an agent gets it. */
export type Experience = z.infer<typeof experienceSchema>;
export type Fetched = z.infer<typeof fetchedSchema>;
