import { asObject, type JsonObject, parseObject } from '../../../protocol/json.js';

/** Parsing takes about a hundred bytes for each array or object, so a line of little else could exhaust the memory. */
const MAX_CONTAINERS = 500_000;
const [QUOTE, BACKSLASH, OPENING_BRACKET, OPENING_BRACE] = [0x22, 0x5c, 0x5b, 0x7b];

export type ParsedLine = JsonObject | 'malformed' | 'oversize' | 'blank';

/** `parseJson` gives `undefined` for text that is not JSON. */
export function parseLine(text: string, parseJson: (text: string) => unknown = parseObject): ParsedLine {
  // `trim` also removes a byte order mark.
  const line = text.charCodeAt(0) === OPENING_BRACE ? text : text.trim();
  if (line === '') return 'blank';
  if (line.charCodeAt(0) !== OPENING_BRACE) return 'malformed';
  if (line.length > MAX_CONTAINERS && hasTooManyContainers(line)) return 'oversize';
  return asObject(parseJson(line)) ?? 'malformed';
}

function hasTooManyContainers(line: string): boolean {
  let containers = 0;
  let isInString = false;
  for (let at = 0; at < line.length && containers <= MAX_CONTAINERS; at += 1) {
    const code = line.charCodeAt(at);
    if (code === QUOTE) isInString = !isInString;
    else if (code === BACKSLASH) at += 1;
    else if (!isInString && (code === OPENING_BRACKET || code === OPENING_BRACE)) containers += 1;
  }
  return containers > MAX_CONTAINERS;
}
