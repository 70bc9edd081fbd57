import { LITTLE_WORDS } from './little-words.js';
import type { Token } from './tokens.js';

const SENTENCE_END = /^[.!?]$/;
const INNER_CAPITAL = /\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}/u;
const RECASED_SHARE = 1 / 3;
const MANY_NAMES = 4;

interface Difference {
  one: Token;
  other: Token;
  startsSentence: boolean;
}

/**
 * Whether two runs of tokens that are equal apart from case name the same things. `user` and `User` are two
 * identifiers, so a difference is let pass only where a sentence starts, or where a whole text was plainly recased.
 */
export function agreeInCase(ones: readonly Token[], others: readonly Token[], isLong: boolean): boolean {
  const differences = ones.flatMap((one, index): Difference[] => {
    const other = others[index] ?? one;
    const startsSentence = index === 0 || SENTENCE_END.test(ones[index - 1]?.text ?? '') || one.gap.includes('\n');
    return one.text === other.text ? [] : [{ one, other, startsSentence }];
  });
  const telling = differences.filter((difference) => !isSentenceCase(difference));
  if (telling.length === 0) return true;

  const sides = [ones, others];
  if (sides.some((side) => side.every(({ text }) => text === text.toUpperCase()))) return true;
  const recasesLittleWords = telling.some(({ one }) => !one.isCode && LITTLE_WORDS.has(one.folded));
  if (recasesLittleWords && telling.every(isProse) && sides.some(capitalisesProse)) return true;
  if (!isLong) return false;

  // A short goal is often typed in lower case, names and all, and may mean just that. A long text was converted.
  const isLowered = sides.some((side) => side.every(({ text }) => text === text.toLowerCase()));
  const names = new Set(telling.map(({ one }) => one.folded));
  if (isLowered && (telling.length < differences.length || names.size >= MANY_NAMES)) return true;
  return recasesLittleWords && differences.length >= ones.filter(({ isWord }) => isWord).length * RECASED_SHARE;
}

function isSentenceCase(difference: Difference): boolean {
  const { one, other, startsSentence } = difference;
  if (!isProse(difference) || one.text.slice(1) !== other.text.slice(1)) return false;
  return one.folded.startsWith("i'") || (startsSentence && (one.text.length > 1 || /^[ai]$/.test(one.folded)));
}

function isProse({ one, other }: Difference): boolean {
  return [one, other].every(({ isCode, text }) => !isCode && !INNER_CAPITAL.test(text));
}

function capitalisesProse(tokens: readonly Token[]): boolean {
  return tokens.every(({ text, isCode }) => isCode || INNER_CAPITAL.test(text) || !/^\p{Ll}/u.test(text));
}
