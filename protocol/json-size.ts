/** Parsing takes up to a hundred bytes for each value, so a small text of little else could exhaust the memory. */
export const MAX_JSON_VALUES = 500_000;
/** Code that walks a value calls itself for each level. */
export const MAX_DEPTH = 200;

const [QUOTE, BACKSLASH, COMMA] = [0x22, 0x5c, 0x2c];
const [OPENING_BRACKET, CLOSING_BRACKET, OPENING_BRACE, CLOSING_BRACE] = [0x5b, 0x5d, 0x7b, 0x7d];

/** What keeps a JSON text from being parsed safely, if anything. It only counts punctuation. */
export function jsonExcess(text: string, maxValues = MAX_JSON_VALUES): string | undefined {
  let [values, depth, isInString] = [0, 0, false];
  for (let at = 0; at < text.length; at += 1) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) isInString = !isInString;
    else if (code === BACKSLASH) at += 1;
    else if (isInString) continue;
    else if (code === CLOSING_BRACKET || code === CLOSING_BRACE) depth -= 1;
    else if (code === OPENING_BRACKET || code === OPENING_BRACE) [values, depth] = [values + 1, depth + 1];
    else if (code === COMMA) values += 1;
    if (values > maxValues) return overLimit(maxValues, 'values');
    if (depth > MAX_DEPTH) return overLimit(MAX_DEPTH, 'levels of nesting');
  }
  return undefined;
}

export function overLimit(limit: number, unit: string): string {
  return `it is over the limit of ${limit.toLocaleString('en-US')} ${unit}`;
}
