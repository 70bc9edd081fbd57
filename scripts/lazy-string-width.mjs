// yargs and Ink import string-width, whose Unicode tables take about as long to set up as Node takes to start.
// The bundle sets them up only when some text needs them.
import { stripVTControlCharacters } from 'node:util';

/** ASCII, and the signs that the view draws. Each takes one column. */
const NARROW = /^[ -~·×…›↳≥─█░■◆✓✗⠀-⣿]*$/;

export default function stringWidth(text, options) {
  const plain = typeof text === 'string' && options === undefined ? stripVTControlCharacters(text) : undefined;
  if (plain !== undefined && NARROW.test(plain)) return plain.length;
  return require('string-width-itself').default(text, options);
}
