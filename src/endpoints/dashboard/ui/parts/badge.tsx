import type { ReactNode } from 'react';
import { UNPROVEN } from '../../../../tasks/proof/proof.js';
import type { RunLine } from '../../api.js';
import { spaced } from './wording.js';

const TONES: Record<string, readonly string[]> = {
  good: ['completed', 'verified', 'answered', 'passed', 'PASS', 'applied', 'install'],
  bad: ['failed', 'exhausted', 'blocked', 'FAIL', 'refused', 'remove'],
  warn: [
    'stopped',
    'waiting',
    'asked',
    'needs approval',
    'needs an answer',
    'interrupted',
    'inconclusive',
    'INCONCLUSIVE',
    'gave_up',
    'denied',
    'enforced',
    'update',
    UNPROVEN,
  ],
  live: ['running'],
};

export function statusWord({ status, proof }: RunLine): string {
  return proof?.length === 0 ? UNPROVEN : status;
}

/** A status, a verdict or a receipt. */
export function Badge({ word, detail }: { word: string; detail?: string | null }): ReactNode {
  const tone = Object.keys(TONES).find((name) => TONES[name]?.includes(word)) ?? '';
  return <span className={`badge ${tone}`}>{spaced(detail ? `${word}: ${detail}` : word)}</span>;
}
