// yargs and Ink import string-width, whose Unicode tables take about as long to set up as Node takes to start.
// The bundle sets them up only when some text needs them.
import { stripVTControlCharacters } from 'node:util';
import { isNarrow } from '../src/system/text/narrow.ts';

export default function stringWidth(text, options) {
  const plain = typeof text === 'string' && options === undefined ? stripVTControlCharacters(text) : undefined;
  if (plain !== undefined && isNarrow(plain)) return plain.length;
  return require('string-width-itself').default(text, options);
}
