import { join, resolve } from 'node:path';
import type * as z from 'zod';
import { parseObject } from '../../../protocol/json.js';
import { readContent } from './files.js';
import { ChangeRefused } from './refusal.js';

/** Holds the journal, the record, the locks and the backups. */
export function changesFolder(home: string): string {
  return resolve(home, 'changes');
}

export function backupsFolder(home: string): string {
  return join(changesFolder(home), 'backups');
}

/** One of the engine's own JSON files, or `undefined` when there is none. */
export function readStored<Value>(path: string, schema: z.ZodType<Value>): Value | undefined {
  const content = readContent(path);
  if (content === null) return undefined;
  const stored = schema.safeParse(parseObject(content.toString()));
  if (stored.success) return stored.data;
  throw new ChangeRefused(`${path} is damaged or comes from a newer aac; update aac, or move the file away`);
}
