// Edits that touch nothing but the entry itself, and that undo each other exactly. jsonc-parser's own reformat neighbours.
import { findNodeAtLocation, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';

export type JsonPath = readonly (string | number)[];

const COMMENT_OR_COMMA = /\/\/.*|\/\*[\s\S]*?\*\/|,/g;

/** Throws with the line of the fault, but none of the text, which may be a secret. */
export function parseJson(text: string, allowTrailingComma: boolean): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma });
  const [error] = errors;
  if (error)
    throw new Error(`${printParseErrorCode(error.error)} on line ${text.slice(0, error.offset).split('\n').length}`);
  if (root?.type !== 'object') throw new Error('it does not hold an object');
  return root;
}

/** Adds a last entry to the object or list at `path`. `key` is absent for a list. */
export function addEntry(text: string, path: JsonPath, key: string | undefined, value: unknown): string {
  const container = nodeAt(text, path);
  const close = container.offset + container.length - 1;
  const last = container.children?.at(-1);
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
  const tail = text.slice(0, close).trimEnd().length;
  const isInline = last
    ? !text.slice(container.offset, close).includes('\n')
    : path.length > 0 && !text.trim().includes('\n');

  const indent =
    last && startsLine(text, last) ? indentAt(text, last.offset) : indentAt(text, container.offset) + unitOf(text);
  const entry = isInline
    ? `${last ? ' ' : ''}${label}${JSON.stringify(value)}`
    : `${lineEnd(text)}${indent}${label}${laidOut(text, value, indent)}`;
  if (!last) {
    const closing =
      isInline || text.slice(tail, close).includes('\n') ? '' : lineEnd(text) + indentAt(text, container.offset);
    return text.slice(0, tail) + entry + closing + text.slice(tail);
  }
  const end = last.offset + last.length;
  if (commaIn(text, end, close) !== undefined) return `${text.slice(0, tail)}${entry},${text.slice(tail)}`;
  return `${text.slice(0, end)},${text.slice(end, tail)}${entry}${text.slice(tail)}`;
}

export function replaceValue(text: string, path: JsonPath, value: unknown): string {
  const { offset, length } = nodeAt(text, path);
  const written = text.slice(offset, offset + length).includes('\n')
    ? laidOut(text, value, indentAt(text, offset))
    : JSON.stringify(value);
  return text.slice(0, offset) + written + text.slice(offset + length);
}

/** Takes out an entry, the white space before it and one comma. Comments around it stay. */
export function removeEntry(text: string, path: JsonPath): string {
  const container = nodeAt(text, path.slice(0, -1));
  const value = nodeAt(text, path);
  const entry = value.parent?.type === 'property' ? value.parent : value;
  const siblings = container.children ?? [];
  const index = siblings.findIndex(({ offset }) => offset === entry.offset);
  const [previous, next] = [siblings[index - 1], siblings[index + 1]];
  const [end, close] = [entry.offset + entry.length, container.offset + container.length - 1];
  const comma =
    commaIn(text, end, next?.offset ?? close) ??
    (previous && commaIn(text, previous.offset + previous.length, entry.offset));

  const blank = text.slice(0, entry.offset).trimEnd().length;
  // The line break before it may end a comment, which would otherwise swallow the rest of its line.
  const start = !startsLine(text, entry) || /^,?[ \t]*\r?\n/.test(text.slice(end)) ? blank : entry.offset;
  const kept = (from: number, to?: number): string => {
    const isInside = comma !== undefined && comma >= from && comma < (to ?? text.length);
    return isInside ? text.slice(from, comma) + text.slice(comma + 1, to) : text.slice(from, to);
  };
  const isLeftEmpty = (kept(container.offset + 1, start) + kept(end, close)).trim() === '';
  return isLeftEmpty ? text.slice(0, container.offset + 1) + text.slice(close) : kept(0, start) + kept(end);
}

export function lineEnd(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

function nodeAt(text: string, path: JsonPath): Node {
  const node = findNodeAtLocation(parseJson(text, true), [...path]);
  if (!node) throw new Error(`it has no ${path.join('.')}`);
  return node;
}

/** Between two entries there are only comments and one comma. */
function commaIn(text: string, from: number, to: number): number | undefined {
  const comma = [...text.slice(from, to).matchAll(COMMENT_OR_COMMA)].find(([token]) => token === ',');
  return comma && from + comma.index;
}

function laidOut(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, unitOf(text)).replaceAll('\n', lineEnd(text) + indent);
}

function unitOf(text: string): string {
  return /^([ \t]+)"/m.exec(text)?.[1] ?? '  ';
}

function lineBefore(text: string, offset: number): string {
  return text.slice(text.lastIndexOf('\n', offset) + 1, offset);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(lineBefore(text, offset))?.[0] ?? '';
}

function startsLine(text: string, { offset }: Node): boolean {
  return lineBefore(text, offset).trim() === '';
}
