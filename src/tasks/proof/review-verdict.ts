import { asString, parseObject } from '../../../protocol/json.js';

export interface ReviewVerdict {
  accepted: boolean;
  reason: string;
}

export const VERDICT_FORMAT =
  'End your last message with one JSON object, either {"verdict": "accept", "reason": "..."} or {"verdict": "reject", "reason": "..."}. In a rejection, say what is wrong and what to do instead.';

/** The JSON object with which an answer ends, in a code fence or not. Prose is never a verdict. */
export function readVerdict(answer: string | undefined): ReviewVerdict | undefined {
  const text = (answer ?? '').replace(/\s*(```)?\s*$/, '');
  const objects = [...text.matchAll(/\{\s*"/g)].map(({ index }) => parseObject(text.slice(index)));
  const { verdict, reason } = objects.find((object) => object !== undefined) ?? {};
  const word = asString(verdict)?.toLowerCase();
  if (word !== 'accept' && word !== 'reject') return undefined;
  return { accepted: word === 'accept', reason: asString(reason) || 'no reason was given' };
}
