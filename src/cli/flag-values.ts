// Apart from flags.ts, so that a command that starts no run does not load the loop.
import type { Options } from 'yargs';
import type * as z from 'zod';
import { parseOrExplain } from '../settings/explain-issue.js';
import { SetupError } from '../system/setup-error.js';

/** A flag with one value. Given twice, the last one counts. */
export function textFlag(describe: string, group?: string) {
  const coerce = (value: string | string[]): string | undefined => [value].flat().at(-1);
  return { type: 'string', requiresArg: true, describe, group, coerce } as const satisfies Options;
}

/** A flag's value read by a schema, such as `duration`, or `undefined` when the flag was not given. */
export function readFlag<Schema extends z.ZodType>(
  flag: string,
  schema: Schema,
  value: unknown,
): z.output<Schema> | undefined {
  return value === undefined ? undefined : parseOrExplain(schema, value, flag);
}

export function listFlag(flag: string, value: string): string[] {
  const items = value.split(',').map((item) => item.trim());
  if (items.includes('') || new Set(items).size < items.length) {
    throw new SetupError(`${flag}: expected different names with commas between them, not "${value}"`);
  }
  return items;
}
