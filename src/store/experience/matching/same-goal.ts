import { hash } from 'node:crypto';
import { redact } from '../../../system/redaction/redact.js';
import { type EdgeToken, isClosing, isOpening, type Parts, splitCourtesy } from './courtesy.js';
import { NEEDS_OBJECT } from './courtesy-words.js';
import { agreeInCase } from './letter-case.js';
import { type Token, tokenize } from './tokens.js';

/** From this many words on, a goal is a pasted text and not a typed line. */
const LONG_GOAL = 20;
/** A longer goal is the same only as an exact copy, so that it is never taken apart. */
const MAX_LENGTH = 200_000;
/** A space between a word and one of these changes nothing. Next to a dot, slash, dash or quote it does. */
const LOOSE = /^[,;:()[\]{}=+<>!?&|%^]$/;

/**
 * Equal for goals that may be the same; `isSameGoal` decides. It takes the goal before redaction, and is what tells two
 * goals apart that differ only in a masked value.
 */
export function goalKey(goal: string): string {
  if (goal.length > MAX_LENGTH) return hash('sha256', goal).slice(0, 32);
  const redacted = redact(goal);
  const shown = new Set(redacted.split(/\s+/));
  const masked = redacted === goal ? [] : goal.split(/\s+/).filter((part) => !shown.has(part));
  return hash('sha256', [spell(splitCourtesy(tokenize(goal)).core), ...masked].join('\n')).slice(0, 32);
}

/** Whether two goals differ only in case, spacing and courtesy. In doubt they differ. */
export function isSameGoal(oneGoal: string, otherGoal: string): boolean {
  if (oneGoal === otherGoal) return oneGoal.trim() !== '';
  const [one, other] = [splitCourtesy(tokenize(oneGoal)), splitCourtesy(tokenize(otherGoal))];
  if (one.core.length === 0 || spell(one.core) !== spell(other.core)) return false;
  const isLong = one.core.filter(({ isWord }) => isWord).length >= LONG_GOAL;
  if (!isLong && one.core.some(({ isQuoted, gap }, index) => isQuoted && gap !== other.core[index]?.gap)) return false;

  const before = sharedLead(one, other);
  const after = sharedTrail(one, other, isLong);
  if (before === undefined || after === undefined) return false;
  const body = ({ lead, core, trail }: Parts): Token[] => [
    ...lead.slice(lead.length - before),
    ...core,
    ...trail.slice(0, after),
  ];
  return agreeInCase(body(one), body(other), isLong);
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

/** How many tokens before the core belong to both goals, if all that comes before those is courtesy. */
function sharedLead(one: Parts, other: Parts): number | undefined {
  return fewestShared(one.lead.toReversed(), other.lead.toReversed(), (count) =>
    [one, other].every(({ lead, core }) => {
      const next = lead[lead.length - count] ?? core[0];
      return next !== undefined && isOpening(lead.slice(0, lead.length - count), next);
    }),
  );
}

function sharedTrail(one: Parts, other: Parts, isLong: boolean): number | undefined {
  return fewestShared(one.trail, other.trail, (count) =>
    [one, other].every(({ core, trail }) => {
      const [previous, rest] = [trail[count - 1] ?? core.at(-1), trail.slice(count)];
      if (previous === undefined) return false;
      const isObject = !isLong && rest.length > 0 && (NEEDS_OBJECT.has(previous.folded) || rest[0]?.folded === ':');
      return !(isObject && rest[1]?.folded !== ')') && isClosing(rest, previous, isLong);
    }),
  );
}

function fewestShared(
  ones: readonly EdgeToken[],
  others: readonly EdgeToken[],
  isEnough: (count: number) => boolean,
): number | undefined {
  for (let count = 0; ; count++) {
    if (isEnough(count)) return count;
    if (ones[count] === undefined || ones[count]?.folded !== others[count]?.folded) return undefined;
  }
}
