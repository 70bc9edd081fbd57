import type { Host } from '../../protocol/bridge.js';
import { asObject, type JsonObject } from '../../protocol/json.js';

const FOREIGN = /token|usage|cached|^cache(?!_(read|write|write_1h)$)/i;
const INPUT = /^(input|prompt)_?token/i;
const OUTPUT = /^(output|completion|candidates)_?token/i;

/**
 * An agent may pass on its provider's usage as it is. Its input and output then still count towards a cap, but the
 * count is marked as short, because providers disagree on where the cache belongs.
 */
export function withOwnNames(line: JsonObject, host: Pick<Host, 'emit' | 'warn'>): JsonObject {
  const hasOwn = line.input != null && line.output != null;
  const hasCache = (line.cache_read ?? line.cache_write) != null;
  const isMissed = (key: string): boolean => !hasOwn || (!hasCache && /cache/i.test(key));
  const foreign = Object.keys(line).filter((key) => FOREIGN.test(key) && line[key] && isMissed(key));
  if (foreign.length === 0) return line;
  host.warn(`the agent sent usage as ${foreign.join(', ')}; aac reads input, cache_read, cache_write and output`);
  host.emit({ type: 'gap', reason: 'a usage event had fields that aac does not read' });
  const fields = foreign.flatMap((key) => Object.entries(asObject(line[key]) ?? { [key]: line[key] }));
  const countAt = (name: RegExp): unknown =>
    fields.find(([key, value]) => name.test(key) && typeof value === 'number')?.[1];
  return { ...line, input: line.input ?? countAt(INPUT), output: line.output ?? countAt(OUTPUT) };
}
