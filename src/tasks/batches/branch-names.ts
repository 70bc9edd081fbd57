import { redact } from '../../system/redaction/redact.js';
import { shortId } from '../../system/text/summary-text.js';

const LONGEST_NAME = 40;

/** The end of a branch's name, from a stage's ID or its goal. It has only what git and a shell take as it is. */
export function branchOf(batch: string, text: string): string {
  const words = redact(text).match(/[\p{L}\p{N}_]+/gu) ?? ['task'];
  const whole = [...words.join('-')];
  const name = whole.slice(0, LONGEST_NAME).join('');
  return `${shortId(batch)}-${whole.length > LONGEST_NAME ? name.replace(/-[^-]*$/, '') : name}`;
}

/** Gives each name once, and a number to those that repeat it. Some disks do not tell upper case from lower. */
export function distinctNames(): (name: string) => string {
  const counts = new Map<string, number>();
  const distinct = (name: string): string => {
    const count = (counts.get(name.toLowerCase()) ?? 0) + 1;
    counts.set(name.toLowerCase(), count);
    return count === 1 ? name : distinct(`${name}-${count}`);
  };
  return distinct;
}
