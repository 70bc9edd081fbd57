import { type Document, isMap, isNode, isScalar, Lexer, LineCounter, parseDocument, visit } from 'yaml';
import { MAX_DEPTH, MAX_JSON_VALUES, overLimit } from '../../../protocol/json-size.js';
import { INPUT_LIMITS, MIB } from './input-limits.js';

/** The parser takes some thirty bytes for each character in quotes, and hundreds for each word or sign. */
const MAX_YAML_MEBIBYTES = 3;
const MAX_TOKENS = 250_000;
/** Each is looked up through the whole document. */
const MAX_ALIASES = 1000;

/** A YAML text's value. Throws, in one line, on a fault and on a text that would take too much memory. */
export function parseYaml(text: string): unknown {
  const excess = excessOf(text);
  if (excess) throw new RangeError(excess);
  const value: unknown = checkedDocument(text).toJS();
  checkExpansion(value);
  return value;
}

/** The line of an item of a list, or of one of its keys. A text that is too large to be read as YAML gives none. */
export function lineInYaml(text: string, index: number, key?: PropertyKey): number | undefined {
  if (excessOf(text)) return undefined;
  const lineCounter = new LineCounter();
  const item = parseDocument(text, { lineCounter, logLevel: 'error', prettyErrors: false, uniqueKeys: false }).get(
    index,
    true,
  );
  const pair = isMap(item) ? item.items.find((each) => isScalar(each.key) && each.key.value === key) : undefined;
  const node = pair?.key ?? item;
  return isNode(node) && node.range ? lineCounter.linePos(node.range[0]).line : undefined;
}

function excessOf(text: string): string | undefined {
  if (text.length > MAX_YAML_MEBIBYTES * MIB) return overLimit(MAX_YAML_MEBIBYTES, 'MiB of YAML');
  let [tokens, aliases] = [0, 0];
  for (const token of new Lexer().lex(text)) {
    tokens += 1;
    if (/^\*\S+$/.test(token)) aliases += 1;
    if (aliases > MAX_ALIASES) return overLimit(MAX_ALIASES, 'aliases');
    if (tokens > MAX_TOKENS) return overLimit(MAX_TOKENS, 'words and signs of YAML');
  }
  return undefined;
}

function checkedDocument(text: string): Document {
  const lineCounter = new LineCounter();
  const refuse = (problem: string, offset = 0): never => {
    const { line, col } = lineCounter.linePos(offset);
    throw new SyntaxError(`${problem} at line ${line}, column ${col}`);
  };
  // The parser keeps an error for every fault, and their stacks would be most of the memory.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  let document: Document;
  try {
    // Its own search for a repeated key takes time in the square of their number.
    document = parseDocument(text, {
      merge: true,
      logLevel: 'error',
      prettyErrors: false,
      uniqueKeys: false,
      lineCounter,
    });
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
  const [fault] = document.errors;
  if (fault?.code === 'RESOURCE_EXHAUSTION') throw tooDeep();
  if (fault) refuse(fault.message, fault.pos[0]);
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const key of items.map((pair) => pair.key).filter(isScalar)) {
        if (seen.has(key.value)) refuse('Map keys must be unique', key.range?.[0]);
        seen.add(key.value);
      }
    },
  });
  return document;
}

/** An alias repeats a value at no cost to the text, and may even hold itself. */
function checkExpansion(root: unknown): void {
  const { mebibytes } = INPUT_LIMITS.text;
  let [values, characters] = [0, 0];
  const walk = (value: unknown, depth: number): void => {
    values += 1;
    if (typeof value === 'string') characters += value.length;
    if (depth > MAX_DEPTH) throw tooDeep();
    if (values > MAX_JSON_VALUES) throw new RangeError(`with its aliases ${overLimit(MAX_JSON_VALUES, 'values')}`);
    if (characters > mebibytes * MIB) throw new RangeError(`with its aliases ${overLimit(mebibytes, 'MiB')}`);
    if (typeof value !== 'object' || value === null) return;
    for (const [key, inner] of Object.entries(value)) {
      characters += key.length;
      walk(inner, depth + 1);
    }
  };
  walk(root, 0);
}

function tooDeep(): RangeError {
  return new RangeError(overLimit(MAX_DEPTH, 'levels of nesting'));
}
