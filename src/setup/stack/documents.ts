import type * as z from 'zod';
import { parseOrExplain } from '../../settings/explain-issue.js';
import { SetupError } from '../../system/setup-error.js';
import { INPUT_LIMITS } from '../../system/text/input-limits.js';
import { readText } from '../../system/text/read-text.js';

/** A JSON file that a person may have edited, checked against its schema. */
export function readDocument<Value>(path: string, schema: z.ZodType<Value>): Value {
  return parseOrExplain(schema, readJson(path), path);
}

export function readJson(path: string): unknown {
  const text = readText(path, undefined, INPUT_LIMITS.document);
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new SetupError(`${path} is not JSON: ${(cause as Error).message}`, { cause });
  }
}
