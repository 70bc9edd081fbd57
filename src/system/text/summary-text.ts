import { LIMIT_NAMES } from '../../../protocol/limit-names.js';
import type { Stop, Summary } from '../../../protocol/summary.js';
import { plainLine } from './plain-text.js';
import { isLastAttempt } from './stop-label.js';
import { flagOf, formatCost, formatCount, formatDuration, formatLimitValue, formatZonedTime, plural } from './units.js';

const SHORT_ID = 8;

export function shortId(run: string): string {
  return run.slice(0, SHORT_ID);
}

/** Without a provider's prefix or a release date, which would push the name itself out of its column. */
export function shortModel(model: string): string {
  return model.replace(/^.*\//, '').replace(/-20\d\d-?\d\d-?\d\d$/, '');
}

/** A run's summary as a few plain lines. */
export function summaryLines(summary: Omit<Summary, 'status'> & { status: string }): string[] {
  const { tokens, overhead, decisions } = summary;
  const buckets = [
    `${formatCount(tokens.input)} input`,
    `${formatCount(tokens.cache_read)} cache read`,
    `${formatCount(tokens.cache_write)} cache write`,
    `${formatCount(tokens.output)} output`,
  ].join(', ');
  const sawNoUsage = summary.models.length === 0;
  return [
    `${summary.status} in ${formatDuration(summary.duration_ms)}: ${plural(summary.steps, 'step')}, ` +
      `${plural(summary.tool_calls, 'tool call')}, cost ${costText(summary)} (${summary.bridge}, run ${shortId(summary.run)})`,
    `tokens: ${sawNoUsage ? 'unknown' : `${tokens.complete ? '' : 'at least '}${buckets}`}`,
    `${plural(decisions.total, 'decision')}, ${decisions.applied} applied; ` +
      `overhead p50 ${formatDuration(overhead.p50_ms)}, p95 ${formatDuration(overhead.p95_ms)}`,
    ...summaryNotes(summary),
  ].map(plainLine);
}

/** What the user must know beyond the figures: why they are incomplete, why it stopped, and how to go on. */
export function summaryNotes(summary: Omit<Summary, 'status'>): string[] {
  const { lines, cost, stop, gaps, resume_command } = summary;
  const notes: (string | false | undefined)[] = [
    !summary.understood &&
      lines.total > 0 &&
      'the stream was not understood; choose a --bridge, or map it under streams: in aac.yaml',
    summary.understood && gaps && `usage is incomplete: ${gaps.join('; ')}`,
    cost.unpriced && unpricedAdvice(cost.unpriced),
    ...standInAdvice(cost.stand_ins).filter((advice) => !summary.warnings?.includes(advice)),
    summary.billing === 'plan' && 'billed by plan: the dollars are list-price equivalents',
    lines.oversize > 0 &&
      `${plural(lines.oversize, 'line')} too large to parse passed through (see runtime.max_line_bytes)`,
    stop && stopText(stop),
    resume_command && `resume with: ${resume_command}`,
  ];
  return notes.filter((note) => typeof note === 'string').map(plainLine);
}

export function unpricedAdvice(models: readonly string[]): string {
  if (models.join() === 'unknown') return 'the model is not named, so it is unpriced; name it with --model ID';
  const example = `prices: {"${models[0]}": {input: 1, output: 5}}`;
  return `${models.join(', ')} is unpriced; set a price, in dollars a million tokens, in aac.yaml: ${example}`;
}

export function standInAdvice(standIns: Summary['cost']['stand_ins'] = {}): string[] {
  return Object.entries(standIns).map(
    ([model, standIn]) =>
      `${model} has no list price, so it is counted at that of ${standIn}, as a stand-in; ` +
      'run `aac models --update`, or set a price under prices: in aac.yaml',
  );
}

/** Which limit it was, and by how much it was overshot. */
export function limitText({ reason, limit, used, overshoot }: Stop): string | undefined {
  const name = LIMIT_NAMES.find((candidate) => candidate === reason);
  if (name === undefined || limit === undefined) return undefined;
  const show = (value = 0): string => formatLimitValue(name, value);
  return `${flagOf(name)} ${show(limit)} (${name}): used ${show(used)}, overshot by ${show(overshoot)}`;
}

export function stopText(stop: Stop): string {
  const { reason, resets_at, detail } = stop;
  const resets = resets_at === undefined ? '' : `; it resets at ${formatZonedTime(resets_at)}`;
  const name = LIMIT_NAMES.find((candidate) => candidate === reason);
  if (name && stop.limit !== undefined) return `stopped at ${limitText(stop)}${resets}`;
  if (name) return `stopped because ${flagOf(name)} (${name}) cannot be held: ${detail}`;
  if (isLastAttempt(stop)) return `stopped because ${detail}`;
  if (reason === 'loop') return `stopped in a loop: ${detail}`;
  if (reason === 'quota') return `stopped because the plan's quota is used up${resets}`;
  return `stopped (${reason})${detail ? `: ${detail}` : ''}`;
}

function costText({ cost }: Pick<Summary, 'cost'>): string {
  const basis = { reported: ' reported', estimated: ' estimated', partial: ' partial', unknown: '' }[cost.basis];
  return formatCost(cost) + basis;
}
