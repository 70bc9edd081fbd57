import * as z from 'zod';
import { parseOrExplain } from '../../settings/explain-issue.js';
import { SetupError } from '../../system/setup-error.js';

const stepSchema = z
  .object({
    tool: z.string(),
    args: z.unknown().optional(),
    args_hash: z.string().nullish(),
    output: z.unknown().optional(),
    output_head: z.string().nullish(),
    output_len: z.number().nullish(),
    output_hash: z.string().nullish(),
    is_error: z.boolean().nullish(),
  })
  .refine((step) => (step.output ?? step.output_head ?? step.output_hash ?? undefined) !== undefined, {
    message: 'expected a step with an output, output_head or output_hash',
  })
  .transform(({ tool, args, args_hash, output, output_head, output_len, output_hash, is_error }) => {
    // Whole text goes through the normalising of times and names. Text that was cut is known only by its hash.
    const isWhole = typeof output_head === 'string' && (output_len ?? Number.POSITIVE_INFINITY) <= output_head.length;
    return {
      tool,
      input: args_hash ?? args,
      output: output ?? (isWhole ? output_head : (output_hash ?? output_head)),
      failed: is_error ?? undefined,
    };
  });

const trajectorySchema = z.object({
  source: z.string().nullish(),
  task_id: z.union([z.string(), z.number()]).nullish(),
  resolved: z.boolean(),
  steps: z.array(stepSchema),
});

export type Trajectory = z.output<typeof trajectorySchema> & { line: number };
export type Step = Trajectory['steps'][number];

/** One run a line. An error names the line. */
export function parseTrajectories(text: string, file: string): Trajectory[] {
  const runs = text.split(/\r\n|\r|\n/).flatMap((content, index) => {
    if (content.trim() === '') return [];
    const where = `${file}: line ${index + 1}`;
    return { ...parseOrExplain(trajectorySchema, jsonOf(content, where), where), line: index + 1 };
  });
  if (runs.length === 0) throw new SetupError(`${file}: there are no runs in it`);
  return runs;
}

function jsonOf(line: string, where: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    throw new SetupError(`${where}: expected a whole run as one JSON object`);
  }
}
