import {
  ADDRESS,
  AFTER_PLEASE,
  CONDITIONS,
  FILLERS,
  GREETINGS,
  IDIOMS,
  LEADS_IN,
  LEADS_OUT,
  PLEASE,
  POLITE,
  STARTS_CLAUSE,
  SUBJECTS,
} from './courtesy-words.js';
import { wordSet } from './little-words.js';
import type { Token } from './tokens.js';

const MAX_EDGE = 60;
const MARKS = wordSet(', . ! ? … : ; - – —');
const FULL_STOPS = wordSet('. ! ? … ,');
const REQUEST = /\b(?:if|(?:can|could|would|will|might) (?:you|u|we)|you (?:can|could|would|to)|and)\b/;
const BEFORE_ASIDE = wordSet('. , ; ! ? and then also but you');

/** A token that may be courtesy. Whether it is depends on the goal that it is compared with. */
export interface EdgeToken extends Token {
  role: 'polite' | 'filler' | 'mark';
}

export interface Parts {
  lead: EdgeToken[];
  core: Token[];
  trail: EdgeToken[];
}

/** Takes off both ends all that could be courtesy, so that a goal and its polite copies have one core. */
export function splitCourtesy(tokens: readonly Token[]): Parts {
  const lead = edgeOf(tokens.slice(0, MAX_EDGE), 'start');
  const trail = edgeOf(tokens.slice(-MAX_EDGE), 'end');
  if (lead.length + trail.length >= tokens.length) return { lead: [], core: [...tokens], trail: [] };
  return { lead, core: withoutAsides(tokens.slice(lead.length, tokens.length - trail.length)), trail };
}

/** Whether these tokens, before `next`, are nothing but courtesy. */
export function isOpening(tokens: readonly EdgeToken[], next: Token): boolean {
  const last = tokens.at(-1);
  if (last === undefined) return true;
  // In "please .env" and "please -1", the mark belongs to the goal.
  if (next.gap === '' && last.folded !== ',') return false;
  const isSetOff = last.role === 'mark' || !last.isWord || next.gap.includes('\n');
  return (
    (isSetOff || LEADS_IN.has(last.folded)) && tokens[0]?.role !== 'mark' && clausesOf(tokens).every(isPoliteClause)
  );
}

/** Whether these tokens, after `previous`, are nothing but courtesy and a full stop. */
export function isClosing(tokens: readonly EdgeToken[], previous: Token, isLong: boolean): boolean {
  const [first] = tokens;
  if (first === undefined) return true;
  if (!isLong && isOperand(first, previous)) return false;
  const clauses = clausesOf(tokens);
  const word = clauses[0]?.[0];
  if (word === undefined) return tokens.every(({ folded }) => FULL_STOPS.has(folded));
  const isSetOff = first.role === 'mark' || first.gap.includes('\n') || FULL_STOPS.has(previous.folded) || isLong;
  const isPolite = word.role === 'polite';
  const startsWell = isSetOff ? isPolite || STARTS_CLAUSE.has(word.folded) : isPolite && LEADS_OUT.has(word.folded);
  return startsWell && clauses.every(isPoliteClause);
}

/** As in "git add .", "cd ..", "5!" and "i--". */
function isOperand(mark: Token, previous: Token): boolean {
  if (mark.gap !== '') return FULL_STOPS.has(mark.folded) && !mark.gap.includes('\n');
  if (mark.folded === '.') return previous.folded === '/' || (previous.folded === '.' && previous.gap !== '');
  return mark.folded === '-' || (mark.folded === '!' && /^(?:\d+|\p{L})$/u.test(previous.folded));
}

function isPoliteClause(clause: readonly EdgeToken[]): boolean {
  const hasOwnCondition = clause.some(
    ({ folded, role }, index) =>
      role === 'filler' && CONDITIONS.has(folded) && !/^(?:you|u$|we$)/.test(clause[index + 1]?.folded ?? ''),
  );
  if (hasOwnCondition || (clause.some(isSubject) && !isSentiment(clause))) return false;
  const rest = clause.filter(({ folded }) => !PLEASE.has(folded));
  const saysPlease = rest.length < clause.length;
  const isPadding = ({ folded }: EdgeToken): boolean => ADDRESS.has(folded) || (saysPlease && AFTER_PLEASE.has(folded));
  return rest.some(({ role }) => role === 'polite') || rest.every(isPadding);
}

function isSubject({ folded, role }: EdgeToken): boolean {
  return role === 'filler' && SUBJECTS.has(folded);
}

/** As in "thanks for handling this", and unlike "thanks and could you handle the input". */
function isSentiment(clause: readonly EdgeToken[]): boolean {
  const words = clause.map(({ folded }) => folded);
  if (words.some((word) => PLEASE.has(word) && word !== 'kindly') || REQUEST.test(words.join(' '))) return false;
  return words.some((word) => word === 'hope' || (POLITE.has(word) && !GREETINGS.has(word)));
}

function clausesOf(tokens: readonly EdgeToken[]): EdgeToken[][] {
  const clauses: EdgeToken[][] = [[]];
  for (const token of tokens) {
    if (token.role === 'mark') clauses.push([]);
    else clauses.at(-1)?.push(token);
  }
  return clauses.filter((clause) => clause.length > 0);
}

function edgeOf(tokens: readonly Token[], side: 'start' | 'end'): EdgeToken[] {
  const inIdiom = idiomPositions(tokens);
  const marked = tokens.map((token, index) => ({ ...token, role: roleOf(token, inIdiom.has(index)) }));
  const isCore = ({ role }: (typeof marked)[number]): boolean => role === undefined;
  const firstCore = marked.findIndex(isCore);
  const edge =
    side === 'end'
      ? marked.slice(marked.findLastIndex(isCore) + 1)
      : marked.slice(0, firstCore < 0 ? undefined : firstCore);
  return edge as EdgeToken[];
}

function roleOf({ folded, isCode }: Token, isInIdiom: boolean): EdgeToken['role'] | undefined {
  if (isCode) return undefined;
  if (isInIdiom || POLITE.has(folded) || PLEASE.has(folded)) return 'polite';
  if (MARKS.has(folded)) return 'mark';
  return FILLERS.has(folded) || SUBJECTS.has(folded) || ADDRESS.has(folded) ? 'filler' : undefined;
}

function idiomPositions(tokens: readonly Token[]): Set<number> {
  const text = ` ${tokens.map(({ folded }) => folded).join(' ')} `;
  const positions = new Set<number>();
  for (const { 0: idiom, index } of text.matchAll(IDIOMS)) {
    const first = text.slice(1, index).split(' ').length - 1;
    for (const offset of idiom.split(' ').keys()) positions.add(first + offset);
  }
  // The name in "Hi Sam, …".
  for (const [index, { text: name }] of tokens.entries()) {
    const [before, after] = [tokens[index - 1]?.folded ?? '', tokens[index + 1]?.text ?? ''];
    if (GREETINGS.has(before) && /^[,!]$/.test(after) && /^\p{Lu}\p{L}+$/u.test(name)) positions.add(index);
  }
  return positions;
}

/** Drops the "please" of "…, and please run the tests" and of "fix, please, the test". */
function withoutAsides(tokens: readonly Token[]): Token[] {
  const dropped = new Set<number>();
  for (const [index, { folded, isCode }] of tokens.entries()) {
    const before = tokens[index - 1]?.folded ?? '';
    if (isCode || !PLEASE.has(folded) || !BEFORE_ASIDE.has(before)) continue;
    dropped.add(index);
    if (tokens[index + 1]?.folded !== ',') continue;
    dropped.add(index + 1);
    if (before === ',') dropped.add(index - 1);
  }
  return tokens.filter((_, index) => !dropped.has(index));
}
