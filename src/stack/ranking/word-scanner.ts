import { wordsOf } from './terms.js';

const SLOTS = 1 << 16;
const [PLUS, HASH, LAST_ASCII] = [43, 35, 127];

/**
 * Gives `lookUp(word)` for each of `wordsOf(text)`. A catalog repeats a few thousand words, so a plain word is
 * recognised where it stands, with no string made for it.
 */
export function wordScanner<Value>(lookUp: (word: string) => Value): (text: string) => Value[] {
  const slots = new Int32Array(SLOTS);
  const seen: { word: string; value: Value }[] = [];

  function valueAt(text: string, start: number, end: number, slot: number): Value {
    const place = slots[slot] ?? 0;
    const known = place === 0 ? undefined : seen[place - 1];
    if (known?.word.length === end - start && text.startsWith(known.word, start)) return known.value;
    const word = text.slice(start, end);
    const value = lookUp(word);
    slots[slot] = seen.push({ word, value });
    return value;
  }

  return (text) => {
    const values: Value[] = [];
    let start = 0;
    let hash = 0;
    for (let at = 0; at <= text.length; at++) {
      const code = at < text.length ? text.charCodeAt(at) : 0;
      if ((code >= 97 && code <= 122) || (code >= 65 && code <= 90) || (code >= 48 && code <= 57)) {
        hash = (hash * 31 + code) & (SLOTS - 1);
        continue;
      }
      if (code > LAST_ASCII || code === PLUS || code === HASH) return wordsOf(text).map(lookUp);
      if (at > start) values.push(valueAt(text, start, at, hash));
      start = at + 1;
      hash = 0;
    }
    return values;
  };
}
