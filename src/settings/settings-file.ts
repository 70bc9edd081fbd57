import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { isObject, type JsonObject } from '../../protocol/json.js';
import { messageOf, SetupError } from '../system/setup-error.js';
import { decodeText } from '../system/text/decode-text.js';
import { parseOrExplain } from './explain-issue.js';
import { type Settings, settingsSchema } from './schema.js';

export interface SettingsFile {
  path: string;
  /** Of its text, whatever the line ends. Trust is given to this. */
  digest: string;
  /** Only what the file says, and the same with defaults. */
  written: JsonObject;
  parsed: Settings;
}

export async function readSettingsFile(path: string): Promise<SettingsFile> {
  try {
    return parseSettings(readFileSync(path), path);
  } catch (error) {
    throw new SetupError(`${path}: ${messageOf(error)}`);
  }
}

export async function parseSettings(bytes: Uint8Array, path: string): Promise<SettingsFile> {
  const { parse } = await import('yaml').then((yaml) => yaml.default ?? yaml);
  let text: string;
  let written: unknown;
  try {
    text = decodeText(bytes).replace(/\r\n?/g, '\n');
    written = withoutEmptyKeys(parse(text, { merge: true, logLevel: 'error' }) ?? {});
    // An alias can make a value that holds itself, and this refuses it.
    JSON.stringify(written);
  } catch (error) {
    throw new SetupError(`${path}: ${messageOf(error).split('\n')[0]?.replace(/:$/, '')}`);
  }
  const parsed = parseOrExplain(settingsSchema, written, path);
  return { path, digest: hash('sha256', text).slice(0, 32), written: written as JsonObject, parsed };
}

/** A section whose lines are all commented out reads as null. */
function withoutEmptyKeys(value: unknown): unknown {
  if (!isObject(value)) return value;
  const entries = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(entries.map(([key, item]) => [key, withoutEmptyKeys(item)]));
}
