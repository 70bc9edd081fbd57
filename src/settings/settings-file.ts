import { hash } from 'node:crypto';
import { statSync } from 'node:fs';
import { isObject, type JsonObject } from '../../protocol/json.js';
import { messageOf, SetupError } from '../system/setup-error.js';
import { INPUT_LIMITS } from '../system/text/input-limits.js';
import { parseYaml } from '../system/text/parse-yaml.js';
import { readText } from '../system/text/read-text.js';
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

export function readSettingsFile(path: string): SettingsFile {
  // Nobody named this file, so nobody is there to write to a pipe.
  if (statSync(path, { throwIfNoEntry: false })?.isFIFO()) throw new SetupError(`cannot read ${path}: it is a pipe`);
  return parseSettings(readText(path, undefined, INPUT_LIMITS.settings), path);
}

export function parseSettings(source: string, path: string): SettingsFile {
  const text = source.replace(/\r\n?/g, '\n');
  let written: unknown;
  try {
    written = withoutEmptyKeys(parseYaml(text) ?? {});
  } catch (error) {
    throw new SetupError(`${path}: ${messageOf(error)}`);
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
