import { quote } from 'shlex';
import { plainLine } from '../../system/text/plain-text.js';
import { shortId, summaryLines } from '../../system/text/summary-text.js';
import { formatCost, formatUsd, plural } from '../../system/text/units.js';
import { proofText, UNPROVEN } from '../proof/proof.js';
import { namesText } from '../test-results/names-text.js';
import { capAdvice } from './cap-advice.js';
import type { Savings } from './savings.js';
import { isUnproven, type TaskSummary } from './task-summary.js';
import { whereabouts } from './whereabouts.js';

const LISTED_TESTS = 50;
/** Of an agent's last message, in characters. What is left to do comes at its end. */
const SHOWN_WORDS = 2000;
const HEADLINES: Record<TaskSummary['result'], string> = {
  verified: 'verified',
  answered: 'answered',
  passed: 'passed',
  failed: 'failed',
  asked: 'needs your answer: the agent changed nothing and asks a question',
  waiting: 'waits for approval',
  exhausted: 'not solved: the ladder is used up',
  inconclusive: 'not verified: the check was inconclusive',
  blocked: 'cannot go on',
  gave_up: 'gave up',
  stopped: 'stopped before a result was verified',
  interrupted: 'interrupted',
};

/** What a person reads when a task has ended: the totals, then the result and where it is. */
export function closingLines(summary: TaskSummary): string[] {
  const { result, rung, cached, attempts, detail } = summary;
  const source = result === 'answered' ? ' from the cache' : ' from experience';
  const hasSpent = attempts.some(({ run }) => run !== null);
  const by = cached
    ? `${source}${hasSpent ? '' : ', with no model call'}`
    : rung === null
      ? ''
      : ` on ${rung} after ${plural(attempts.length, 'attempt')}`;
  const headline = `task ${shortId(summary.task)} ${isUnproven(summary) ? `${UNPROVEN},` : HEADLINES[result]}${by}${detail ? `: ${detail}` : ''}`;
  const [totals = '', ...rest] = summaryLines(summary);
  const figures = hasSpent ? [`in all: ${totals}`, ...rest] : rest.slice(2);
  const savings = attempts.length > 0 ? [savingsLine(summary.cost, summary.savings, isUnproven(summary))] : [];
  return [
    ...figures,
    ...capAdvice(summary),
    ...savings,
    // The answer to a question is printed by itself.
    ...(result === 'answered' ? [] : lastWordsLines(summary)),
    headline,
    ...proofLines(summary),
    ...whereabouts(summary),
    ...answerAdvice(summary),
  ].map(plainLine);
}

export function lastWordsLines({ last_words = '', result }: TaskSummary): string[] {
  const words = last_words.length > SHOWN_WORDS ? `…${last_words.slice(-SHOWN_WORDS)}` : last_words;
  const [first, ...rest] = words.split('\n').filter((line) => line.trim() !== '');
  if (first === undefined) return [];
  return [`the agent ${result === 'asked' ? 'asks' : 'said'}: ${first}`, ...rest.map((line) => `| ${line}`)];
}

export function answerAdvice({ result, resume_command }: TaskSummary, stage?: string): string[] {
  const which = stage === undefined ? '' : ` --stage ${quote(stage)}`;
  return result === 'asked' ? [`reply with: ${resume_command}${which} --answer "…"`] : [];
}

function proofLines({ proof_details: details }: TaskSummary): string[] {
  if (details === undefined) return [];
  const listed = (what: string, names: readonly string[]): string[] =>
    names.length > 0 ? [`${what}: ${namesText(names, LISTED_TESTS)}`] : [];
  return [
    proofText(details),
    ...listed('tests that no longer run', details.removed_tests),
    ...listed('tests that are still red', details.failing_tests),
  ];
}

export function savingsLine(cost: TaskSummary['cost'], savings: Savings, hasNoProof = false): string {
  const { top_rung, top_rung_usd, priced_as, overhead_usd, net_usd } = savings;
  const spending = `spent ${cost.usd === null ? 'an unknown amount' : formatCost(cost)}`;
  if (hasNoProof && (net_usd === null || net_usd >= -overhead_usd))
    return `${spending}; unproven work claims no saving`;
  if (top_rung_usd === null) return `${spending}; there is no estimate for ${top_rung} alone`;
  if (savings.method === 'earlier_task') return `${spending}; a reused result claims no saving of its own`;
  const alone = `${top_rung} alone would cost an estimated ${formatUsd(top_rung_usd)}${priced_as ? ` (priced as ${priced_as})` : ''}`;
  if (net_usd === null) return `${spending}; ${alone}`;
  const balance =
    net_usd === 0 ? 'no saving' : `an estimated ${net_usd < 0 ? 'loss' : 'saving'} of ${formatUsd(Math.abs(net_usd))}`;
  return `${spending}; ${alone}: ${balance}, net of ${formatUsd(overhead_usd)} overhead`;
}
