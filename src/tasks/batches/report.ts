import { plainLine, plainText } from '../../system/text/plain-text.js';
import { formatCost, formatUsd } from '../../system/text/units.js';
import { proofText, UNPROVEN } from '../proof/proof.js';
import { isUnproven, type TaskSummary } from '../results/task-summary.js';
import { decisive } from '../verifiers/checks.js';
import { approvalText } from './approvals.js';
import type { StoredBatch } from './batch-summary.js';
import { inOrder } from './graph.js';
import type { BatchRow } from './rows.js';
import { proofWords, resultWords } from './stage-words.js';

const ESTIMATE_NOTE = 'A cost with ~ is estimated from list prices, and one with ≥ is a lower bound.';

/** Markdown for a pull request. */
export function taskReport(goal: string, summary: TaskSummary): string {
  const result = isUnproven(summary) ? UNPROVEN : summary.result.replace('_', ' ');
  return blocks(['## Goal', literal(goal), '## Result', ...findings(result, summary), ESTIMATE_NOTE]);
}

export function batchReport(batch: StoredBatch): string {
  const { order } = inOrder(batch.tasks);
  const { goal, workflow, result = batch.status, proof = [] } = batch;
  const verdict = result === 'verified' && proof.length === 0 ? UNPROVEN : result;
  return blocks([
    ...(goal === undefined ? [] : ['## Goal', literal(goal)]),
    '## Result',
    list([
      workflow && `Workflow: ${inline(workflow)}`,
      `Result: ${verdict}`,
      `Cost: ${inline(formatCost(batch.cost))}`,
    ]),
    table(
      ['Stage', 'Result', 'Proof', 'Cost', 'Branch'],
      order.map((row) => [
        row.name,
        resultWords(row),
        proofWords(row),
        row.cost ? formatCost(row.cost) : '',
        row.summary?.branch ?? '',
      ]),
    ),
    ...order.flatMap(stageBlocks),
    ESTIMATE_NOTE,
  ]);
}

function stageBlocks(row: BatchRow): string[] {
  const { name, goal, summary, approvals = [] } = row;
  const consents = approvals.map((approval) => `Approval: ${inline(approvalText(approval))}`);
  return [`### ${inline(name)}`, literal(goal), ...(summary ? findings(resultWords(row), summary, consents) : [])];
}

function findings(result: string, summary: TaskSummary, more: readonly string[] = []): string[] {
  const { proof_details, detail, cost, attempts, changed_files, measured, last_words } = summary;
  const facts = list([
    `Result: ${result}${detail ? ` (${inline(detail)})` : ''}`,
    proof_details && `Proof: ${inline(proofText(proof_details))}`,
    measured !== undefined && `Measured: ${measured}`,
    changed_files.length > 0 && `Files: ${inline(changed_files.join(', '))}`,
    `Cost: ${inline(formatCost(cost))}`,
    ...more,
  ]);
  const rows = attempts.map(({ number, rung, kind, verdict, usd, evidence }) => [
    ...[String(number), rung ?? '', kind, verdict ?? ''],
    usd === null ? 'unknown' : formatUsd(usd),
    decisive(evidence)?.detail ?? '',
  ]);
  return [
    facts,
    ...(rows.length > 0 ? [table(['Attempt', 'Rung', 'Kind', 'Verdict', 'Cost', 'Finding'], rows)] : []),
    ...(last_words ? ["The agent's last words:", literal(last_words)] : []),
  ];
}

function blocks(parts: readonly string[]): string {
  return `${parts.join('\n\n')}\n`;
}

function list(items: readonly (string | false | undefined)[]): string {
  return items.flatMap((item) => (item ? `- ${item}` : [])).join('\n');
}

function table(titles: readonly string[], rows: readonly string[][]): string {
  const lines = [titles, titles.map(() => '---'), ...rows.map((row) => row.map(inline))];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** Text that forms no link, image, tag, mention or cell. */
function inline(text: string): string {
  return plainLine(text)
    .replace(/[\\`*[\]<>|&]|(?<!\w)_|_(?!\w)|~(?!\$)/g, '\\$&')
    .replace(/(?<![\w])@(?=\w)|#(?=\d)|:(?=\/\/)/g, '$&<!---->');
}

/** In a fence that the text cannot close. */
function literal(text: string): string {
  const plain = plainText(text).trim();
  const fence = '`'.repeat((plain.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
  return `${fence}text\n${plain}\n${fence}`;
}
