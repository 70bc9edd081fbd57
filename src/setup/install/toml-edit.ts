// No TOML library keeps comments, so keys and whole tables are added and removed as text. The caller checks the result.
import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, TomlError } from 'smol-toml';
import { asObject, type JsonObject } from '../../../protocol/json.js';
import { lineEnd } from './json-edit.js';

const HEADER = /^\s*\[.*\]\s*(#.*)?\s*$/;
const NO_VALUE = /^\s*(#.*)?\s*$/;

/** Throws with the line of the fault, but none of the text, which may be a secret. */
export function parseToml(text: string): JsonObject {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    throw error instanceof TomlError ? new Error(`invalid TOML on line ${error.line}`) : error;
  }
}

/** Sets or, with no value, removes a key at the top level. A new one goes first, where no table can own it. */
export function setKey(text: string, key: string, value: unknown, isThere: boolean): string {
  const line = value === undefined ? '' : stringify({ [key]: value }).trim();
  if (!isThere) return text.replace(/^(#:schema .*\r?\n)?/, (directive) => directive + line + lineEnd(text));
  const entry = new RegExp(`^([ \\t]*["']?${key}["']?[ \\t]*=[ \\t]*)[^\\s#]+(.*(?:\\r?\\n)?)`, 'm');
  return text.replace(entry, (_, start, end) => line && start + line.slice(`${key} = `.length) + end);
}

export function addTable(text: string, path: readonly string[], table: unknown): string {
  const header = `[${path.map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key))).join('.')}]`;
  const lines = `${text === '' ? '' : '\n'}${header}\n${stringify(table).trimEnd()}\n`;
  return text + lines.replaceAll('\n', lineEnd(text));
}

/** Takes out a table with the blank line before it. Comments after its last value belong to what follows, and stay. */
export function removeTable(text: string, path: readonly string[]): string {
  const lines = text.split(/(?<=\n)/);
  const start = lines.findIndex((line) => HEADER.test(line) && isDeepStrictEqual(headerPath(line), path));
  if (start === -1) throw new Error(`${path.join('.')} is not a table of its own`);
  const following = lines.findIndex((line, index) => index > start && HEADER.test(line));
  const end =
    lines.slice(0, following === -1 ? undefined : following).findLastIndex((line) => !NO_VALUE.test(line)) + 1;
  const from = lines[start - 1]?.trim() === '' ? start - 1 : start;
  const to = start === 0 && lines[end]?.trim() === '' ? end + 1 : end;
  return [...lines.slice(0, from), ...lines.slice(to)].join('');
}

function headerPath(line: string): string[] {
  const path: string[] = [];
  try {
    for (let [entry] = Object.entries(parseToml(line)); entry; [entry] = Object.entries(asObject(entry[1]) ?? {})) {
      path.push(entry[0]);
    }
  } catch {
    // A line of a list or of a long string can look like a header.
  }
  return path;
}
