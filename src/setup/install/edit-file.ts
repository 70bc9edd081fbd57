import { isDeepStrictEqual } from 'node:util';
import { getNodeValue } from 'jsonc-parser';
import type { Addition } from '../../../protocol/install.js';
import { isObject, valueAt } from '../../../protocol/json.js';
import { messageOf } from '../../system/setup-error.js';
import { addEntry, parseJson, removeEntry, replaceValue } from './json-edit.js';
import { addTable, parseToml, removeTable, setKey } from './toml-edit.js';

/** An addition that aac made. */
export type Made = Addition & {
  /** How many of its keys were there already: the rest are aac's to remove. */
  found: number;
  /** The user's own value of a tuned setting, which comes back when the addition goes. */
  replaced?: unknown;
};

type Keyed = Exclude<Addition, { format: 'text' }>;

/** Throws when the text does not parse. */
export function readValue(text: string, format: Addition['format']): unknown {
  if (format === 'text') return text;
  if (format === 'toml') return parseToml(text);
  return text.trim() === '' ? {} : getNodeValue(parseJson(text, format === 'jsonc'));
}

/** `taken` means that the user has something else in its place. */
export function presenceOf(text: string, addition: Addition): 'present' | 'absent' | 'taken' {
  if (addition.format === 'text') return text === addition.value ? 'present' : text === '' ? 'absent' : 'taken';
  if (addition.mode === 'append') return indexOf(text, addition) === -1 ? 'absent' : 'present';
  const value = foundAt(text, addition);
  if (isSame(value, addition.value)) return 'present';
  return value === undefined || addition.mode === 'replace' ? 'absent' : 'taken';
}

/** For an addition that is absent. */
export function add(text: string, addition: Addition): { text: string; made: Made } {
  if (addition.format === 'text') return { text: addition.value, made: { ...addition, found: 0 } };
  const { at, format, mode, value } = addition;
  const missing = at.findIndex((_, index) => foundAt(text, addition, index + 1) === undefined);
  const replaced = addition.purpose === 'tuning' ? foundAt(text, addition) : undefined;
  const made = { ...addition, found: missing === -1 ? at.length : missing, replaced };
  if (format === 'toml' && !isObject(value)) return { text: withKey(text, addition, value), made };
  if (format === 'toml')
    return { text: withTable(missing === -1 ? withoutTable(text, addition) : text, addition), made };

  const json = text.trim() === '' ? '{}\n' : text;
  if (missing === -1 && mode !== 'append') return { text: replaceValue(json, at, value), made };
  const container = foundAt(json, addition, made.found);
  if (missing === -1 ? !Array.isArray(container) : !isObject(container)) {
    throw new Error(`${at.slice(0, made.found).join('.')} is not ${missing === -1 ? 'a list' : 'an object'}`);
  }
  const leaf = missing !== -1 && mode === 'append' ? [value] : value;
  const nested = at.slice(made.found + 1).reduceRight<unknown>((inner, key) => ({ [key]: inner }), leaf);
  return { text: addEntry(json, at.slice(0, made.found), at[made.found], nested), made };
}

/** For an addition that is present. Containers that aac made go with their last entry. */
export function remove(text: string, made: Made): string {
  if (made.format === 'text') return '';
  if (made.format === 'toml')
    return isObject(made.value) ? withoutTable(text, made) : withKey(text, made, made.replaced);
  if (made.replaced !== undefined) return replaceValue(text, made.at, made.replaced);
  const { at, mode, filler, found } = made;
  const index = mode === 'append' ? indexOf(text, made) : undefined;
  const path = index === undefined ? at : [...at, index];
  if (filler !== undefined && index !== itemsAt(text, made).length - 1) return replaceValue(text, path, filler);
  let result = removeEntry(text, path);
  for (let depth = path.length - 1; depth > found && isEmpty(foundAt(result, made, depth)); depth -= 1) {
    result = removeEntry(result, at.slice(0, depth));
  }
  return result;
}

/** With no value, the key goes. */
function withKey(text: string, { at: [key = ''] }: Keyed, value: unknown): string {
  const before = parseToml(text);
  const result = setKey(text, key, value, key in before);
  if (isSame(parseToml(result), { ...before, [key]: value })) return result;
  throw new Error(`${key} cannot be changed without changing something else`);
}

function withTable(text: string, { at, value }: Keyed): string {
  const result = addTable(text, at, value);
  try {
    parseToml(result);
  } catch (error) {
    throw new Error(`it cannot take the table ${at.join('.')}, as ${at[0]} is written inline (${messageOf(error)})`);
  }
  return result;
}

function withoutTable(text: string, { at }: Keyed): string {
  const result = removeTable(text, at);
  if (isSame(pruned(parseToml(text), at), pruned(parseToml(result), at))) return result;
  throw new Error(`${at.join('.')} cannot be removed without changing something else`);
}

/** A value without what is at the path, and without the tables that this leaves empty. */
function pruned(value: unknown, [key, ...rest]: readonly string[]): unknown {
  if (key === undefined || !isObject(value)) return undefined;
  const { [key]: inner, ...others } = value;
  const kept = pruned(inner, rest);
  return kept === undefined || isEmpty(kept) ? others : { ...others, [key]: kept };
}

function foundAt(text: string, { format, at }: Keyed, depth = at.length): unknown {
  return valueAt(readValue(text, format), at.slice(0, depth));
}

function itemsAt(text: string, addition: Keyed): unknown[] {
  const list = foundAt(text, addition);
  return Array.isArray(list) ? list : [];
}

function indexOf(text: string, addition: Keyed): number {
  return itemsAt(text, addition).findLastIndex((item) => isSame(item, addition.value));
}

function isEmpty(value: unknown): boolean {
  return typeof value === 'object' && value !== null && Object.keys(value).length === 0;
}

/** Whatever the order of keys, and the prototypes that a parser gives. */
export function isSame(a: unknown, b: unknown): boolean {
  const plain = (value: unknown): unknown =>
    JSON.parse(JSON.stringify([value], (_, item) => (typeof item === 'bigint' ? String(item) : item)));
  return isDeepStrictEqual(plain(a), plain(b));
}
