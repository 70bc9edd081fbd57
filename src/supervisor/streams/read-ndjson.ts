import type { Writable } from 'node:stream';
import ndjson from 'ndjson';
import { LineLimit } from './line-limit.js';
import { type ParsedLine, parseLine } from './parse-line.js';

export interface Row {
  /** Empty for a line that is over the limit. */
  text: string;
  value: ParsedLine;
}

/** Reads a saved file, such as a recording or an export. It gives a row for every line, in batches. */
export async function* readNdjson(
  source: AsyncIterable<Buffer> | Buffer[],
  maxLineBytes: number,
): AsyncGenerator<Row[]> {
  const rows: Row[] = [];
  const lines = new LineLimit(maxLineBytes, () => parserInto(rows), {
    oversize: () => rows.push({ text: '', value: 'oversize' }),
  });
  for await (const chunk of source) {
    lines.write(chunk);
    yield rows.splice(0);
  }
  lines.end();
  yield rows;
}

/** Left alone, ndjson drops blank and broken lines, which must be counted, and takes a line of `null` for the end. */
function parserInto(rows: Row[]): Writable {
  const parser = ndjson.parse({ strict: false }) as Writable as Writable & { mapper(text: string): unknown };
  const parseJson = parser.mapper;
  parser.mapper = (text) => void rows.push({ text, value: parseLine(text, parseJson) });
  return parser;
}
