import './no-eval.js';
import * as z from 'zod';
import { type Manifest, manifestSchema, planSchema, type StackPlan } from '../../../../setup/stack/schemas.js';
import { messageOf } from '../../../../system/setup-error.js';

export const MAX_DOCUMENT_SIZE = 5_000_000;
export const TOO_LARGE = 'It is over 5 MB, which no manifest or plan is.';
const MAX_PROBLEMS = 10;

export type Reading = { manifest: Manifest; plan?: StackPlan } | { problem: string };

/** `targets` are the harnesses that skills can be installed for, once they are known. */
export function readDocument(text: string, targets: readonly string[] | undefined): Reading {
  const reading = parse(text);
  if ('problem' in reading || targets === undefined) return reading;
  const named = new Set([...reading.manifest.targets, ...(reading.plan?.operations.map(({ target }) => target) ?? [])]);
  const unknown = [...named].filter((target) => !targets.includes(target)).slice(0, MAX_PROBLEMS);
  if (unknown.length === 0) return reading;
  return {
    problem: unknown.map((target) => `"${target}" is not a target; choose from ${targets.join(', ')}`).join('\n'),
  };
}

function parse(text: string): Reading {
  if (text.length > MAX_DOCUMENT_SIZE) return { problem: TOO_LARGE };
  try {
    // `trim` drops a byte order mark too.
    const value: unknown = JSON.parse(text.trim());
    const isPlan = typeof value === 'object' && value !== null && ('manifest' in value || 'operations' in value);
    if (!isPlan) return { manifest: manifestSchema.parse(value) };
    const plan = planSchema.parse(value);
    return { manifest: plan.manifest, plan };
  } catch (error) {
    if (error instanceof z.ZodError)
      return { problem: z.prettifyError({ issues: error.issues.slice(0, MAX_PROBLEMS) }) };
    return { problem: `It is not JSON: ${messageOf(error)}` };
  }
}
