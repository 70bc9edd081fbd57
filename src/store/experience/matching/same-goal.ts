import { hash } from 'node:crypto';
import { redact } from '../../../system/redaction/redact.js';
import { agreeInCase } from './letter-case.js';
import { type Token, tokenize } from './tokens.js';

/** From this many words on, a goal is a pasted text and not a typed line. */
const LONG_GOAL = 20;
/** A longer goal is the same only as an exact copy, so that it is never taken apart. */
const MAX_LENGTH = 200_000;
/** A space between a word and one of these changes nothing. Next to a dot, slash, dash or quote it does. */
const LOOSE = /^[,;:()[\]{}=+<>!?&|%^]$/;
const PLEASE = /^please,?\s+|(?<=\S),\s+please[.!?]?$/gi;
/** Not the one of "git add .", "cd .." or "5!". */
const CLOSING_MARK = /(?<=[\p{L}\p{N})"'`])[.?]$|(?<=\p{L}{2})!$/u;
const MAX_TRIMMED_TOKENS = 20;

/**
 * Equal for goals that may be the same; `isSameGoal` decides. It takes the goal before redaction, and is what tells two
 * goals apart that differ only in a masked value.
 */
export function goalKey(goal: string): string {
  return goal.length > MAX_LENGTH ? hash('sha256', goal).slice(0, 32) : keyOf(coreOf(goal), maskedParts(goal));
}

/** Whether two goals differ only in case, spacing, a closing mark or a "please" at either end. In doubt they differ. */
export function isSameGoal(oneGoal: string, otherGoal: string): boolean {
  if (oneGoal === otherGoal) return oneGoal.trim() !== '';
  const [one, other] = [coreOf(oneGoal), coreOf(otherGoal)];
  if (one.length === 0 || spell(one) !== spell(other)) return false;
  const isLong = one.filter(({ isWord }) => isWord).length >= LONG_GOAL;
  if (!isLong && one.some(({ isQuoted, gap }, index) => isQuoted && gap !== other[index]?.gap)) return false;
  return agreeInCase(one, other, isLong);
}

/**
 * Whether a stored key, whose goal reads like this one, was made with the same masked values. Version 0.1.0 trimmed
 * more words off a goal's ends, and its keys cannot be made anew because the masked values were never stored.
 */
export function hasSameMaskedValues(goal: string, storedKey: string): boolean {
  const masked = maskedParts(goal);
  if (masked.length === 0 || storedKey === goalKey(goal)) return true;
  const tokens = tokenize(goal);
  const trims = [...Array(Math.min(tokens.length, MAX_TRIMMED_TOKENS)).keys()];
  return trims.some((lead) =>
    trims.some((trail) => keyOf(tokens.slice(lead, tokens.length - trail), masked) === storedKey),
  );
}

function coreOf(goal: string): Token[] {
  return tokenize(goal.trim().replace(PLEASE, '').replace(CLOSING_MARK, ''));
}

function maskedParts(goal: string): string[] {
  const redacted = redact(goal);
  const shown = new Set(redacted.split(/\s+/));
  return redacted === goal ? [] : goal.split(/\s+/).filter((part) => !shown.has(part));
}

function keyOf(core: readonly Token[], masked: readonly string[]): string {
  return hash('sha256', [spell(core), ...masked].join('\n')).slice(0, 32);
}

function spell(tokens: readonly Token[]): string {
  return tokens
    .map((token, index) => {
      const previous = tokens[index - 1];
      if (previous === undefined) return token.folded;
      const isLoose = (previous.isWord && LOOSE.test(token.text)) || (token.isWord && LOOSE.test(previous.text));
      return (token.gap === '' || isLoose ? '' : ' ') + token.folded;
    })
    .join('');
}
