import type * as z from 'zod';
import { redact } from '../system/redaction/redact.js';
import { SetupError } from '../system/setup-error.js';

const MAX_VALUE_LENGTH = 80;

/** Parses a value of the user's, or throws an error that names where it came from, the key and the value. */
export function parseOrExplain<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  where: string,
): z.output<Schema> {
  // Compiling a schema costs more than the one value that it is used for.
  const result = schema.safeParse(value, { reportInput: true, jitless: true });
  if (result.success) return result.data;
  throw new SetupError(
    result.error.issues
      .flatMap(describe)
      .map((problem) => `${where}: ${problem}`)
      .join('\n'),
  );
}

function describe(issue: z.core.$ZodIssue): string[] {
  const keyOf = (path: readonly PropertyKey[]): string => path.map(String).join('.');
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => `${keyOf([...issue.path, key])}: unknown key (set to ${shown(issue.input?.[key])})`);
  }
  const key = issue.path.length > 0 ? `${keyOf(issue.path)}: ` : '';
  const message = issue.message.replace(/^Invalid (input|option): /, '').replace(/, received \w+$/, '');
  return [`${key}${message}, ${issue.input === undefined ? 'but it is missing' : `not ${shown(issue.input)}`}`];
}

function shown(value: unknown): string {
  return redact(typeof value === 'number' ? String(value) : (JSON.stringify(value) ?? 'nothing')).slice(
    0,
    MAX_VALUE_LENGTH,
  );
}
