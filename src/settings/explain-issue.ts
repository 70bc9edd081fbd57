import type * as z from 'zod';
import { redact } from '../system/redaction/redact.js';
import { SetupError } from '../system/setup-error.js';

const MAX_VALUE_LENGTH = 80;
const MAX_PROBLEMS = 20;
const MAX_EXPLAINED_LENGTH = 50_000;

/** Parses a value of the user's, or throws an error that names where it came from, the key and the value. */
export function parseOrExplain<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  where: string,
): z.output<Schema> {
  const first = attempt(schema, value, where, true);
  if (first.success) return first.data;
  // Every fault of a large value would be more than the memory holds.
  const isSmall = (JSON.stringify(value) ?? '').length < MAX_EXPLAINED_LENGTH;
  const { issues } = (isSmall && attempt(schema, value, where, false).error) || first.error;
  const problems = issues.slice(0, MAX_PROBLEMS + 1).flatMap(describe);
  const shownProblems = problems.length > MAX_PROBLEMS ? [...problems.slice(0, MAX_PROBLEMS), 'and more'] : problems;
  throw new SetupError(shownProblems.map((problem) => `${where}: ${problem}`).join('\n'));
}

function attempt<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  where: string,
  abortEarly: boolean,
): z.ZodSafeParseResult<z.output<Schema>> {
  // Compiling a schema costs more than the one value that it is used for.
  const options = { reportInput: true, jitless: true, abortEarly };
  try {
    return schema.safeParse(value, options);
  } catch (cause) {
    // zod passes a list's faults as arguments, which overflows the stack.
    throw cause instanceof RangeError ? new SetupError(`${where}: it has too many faults to list`, { cause }) : cause;
  }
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
