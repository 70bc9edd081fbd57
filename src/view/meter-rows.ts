import type { LimitName, Summary } from '../../protocol/summary.js';
import { promptTokens, toTokens } from '../../protocol/tokens.js';
import { type Gauge, gauges, isDollarCap } from '../controller/limits.js';
import { UNNAMED_MODEL } from '../controller/meter.js';
import type { State } from '../controller/state.js';
import {
  formatCompact,
  formatCost,
  formatDuration,
  formatLimitValue,
  formatPercent,
  formatTime,
  formatUsd,
  plural,
} from '../system/text/units.js';
import { outlookFacts } from './outlook-text.js';
import type { Cell, Row, Tone } from './row.js';

const LABEL_WIDTH = 6;
const DAY_MS = 86_400_000;
const BASES = { reported: 'reported', estimated: 'estimated', partial: 'partial', unknown: '' };
const GAUGE_LABELS: Record<LimitName, string> = {
  max_cost: 'cost',
  max_tokens: 'tokens',
  max_steps: 'steps',
  max_tool_calls: 'calls',
  max_time: 'time',
  max_idle: 'idle',
  max_daily_cost: 'daily',
  max_quota: 'plan',
};

export function costRow({ cost, models, billing }: Summary, usdPerMinute: number | undefined): Row {
  const unpriced = cost.unpriced?.join(', ');
  const noPrice = unpriced === UNNAMED_MODEL ? 'the model is not named' : `${unpriced} has no price`;
  const unknown = models.length === 0 ? 'no usage reported' : noPrice;
  const facts = [
    cost.usd === null ? `(${unknown})` : BASES[cost.basis],
    usdPerMinute !== undefined && `${formatUsd(Number(usdPerMinute.toPrecision(2)))}/min`,
    cost.usd !== null && billing === 'plan' && 'list price; billed by plan',
  ];
  return [label('cost'), { text: formatCost(cost), tone: 'bold' }, { text: joined(facts), grow: true }];
}

export function tokenRow({ tokens, models }: Summary, columns: number): Row {
  if (models.length === 0) return [label('tokens'), { text: 'unknown', tone: 'dim' }];
  const prompt = promptTokens(toTokens(tokens));
  const [input, read, write, output, reasoning] = [
    tokens.input,
    tokens.cache_read,
    tokens.cache_write,
    tokens.output,
    tokens.reasoning,
  ].map(formatCompact);
  const thought = tokens.reasoning > 0 && columns >= 100 ? ` (${reasoning} reasoning)` : '';
  const hits = prompt > 0 ? `, ${formatPercent(tokens.cache_read / prompt)} hit` : '';
  const cache = columns >= 76 ? `${read} read, ${write} written` : `r ${read} w ${write}`;
  const text = joined([`${input} in`, `${output} out${thought}`, `cache ${cache}${hits}`]);
  return [label('tokens'), { text: (tokens.complete ? '' : '≥') + text, grow: true }];
}

export function outlookRows(state: State, now: number): Row[] {
  const facts = outlookFacts(state, now);
  return facts.length === 0 ? [] : [[label('ahead'), { text: joined(facts), grow: true }]];
}

/** The fullest first, so that a low terminal keeps the one that matters. `wider` stand in for the run's own. */
export function gaugeRows(
  state: State,
  { cost, duration_ms }: Summary,
  columns: number,
  wider: readonly Gauge[] = [],
): Row[] {
  const current = (gauge: Gauge): Gauge => (gauge.name === 'max_time' ? { ...gauge, used: duration_ms } : gauge);
  const tenths = ({ used, limit }: Gauge): number => Math.floor((10 * used) / limit);
  return gauges(state)
    .flatMap((own) =>
      wider.some(({ name }) => name === own.name) ? wider.filter(({ name }) => name === own.name) : current(own),
    )
    .sort((a, b) => tenths(b) - tenths(a))
    .map(({ name, used, limit }) => {
      const isBlind = name === 'max_cost' && cost.usd === null && used === 0;
      const shown = isDollarCap(name)
        ? formatCost({ usd: isBlind ? null : used, basis: cost.usd === null ? 'partial' : cost.basis })
        : formatLimitValue(name, name === 'max_time' && used > 1000 ? used - (used % 1000) : used);
      const text = `${GAUGE_LABELS[name]} ${shown} of ${formatLimitValue(name, limit)}`;
      return [label('limit'), bar(used / limit, columns), { text, grow: true }];
    });
}

/** How much of each of the plan's allowances is used. */
export function planRows({ quotas, now }: State, columns: number): Row[] {
  return [...quotas].flatMap(([window, { used, resets_at }]): Row[] => {
    if (used === undefined) return [];
    const time = resets_at === undefined ? undefined : formatTime(resets_at);
    const resets = time && `resets ${(resets_at ?? 0) - now < DAY_MS ? time.slice(11, 16) : time.slice(0, 10)}`;
    const text = joined([`${window.replaceAll('_', ' ')} ${formatPercent(used)} used`, resets]);
    return [[label('plan'), bar(used, columns), { text, grow: true }]];
  });
}

export function overheadRow({ decisions, overhead }: Summary, columns: number): Row {
  const facts = [
    `${plural(decisions.total, 'decision')}, ${decisions.applied} applied`,
    decisions.total > 0 && `p50 ${formatDuration(overhead.p50_ms)} p95 ${formatDuration(overhead.p95_ms)}`,
    columns >= 76 && overhead.usd > 0 && `added ~${formatUsd(overhead.usd)}`,
    columns >= 100 && overhead.over_budget > 0 && `${overhead.over_budget} over budget`,
  ];
  return [label('aac'), { text: joined(facts), grow: true }];
}

export function label(text: string, tone: Tone = 'dim'): Cell {
  return { text, tone, width: LABEL_WIDTH };
}

export function joined(facts: readonly (string | false | undefined)[]): string {
  return facts.filter(Boolean).join(' · ');
}

function bar(share: number, columns: number): Cell {
  const width = columns >= 76 ? 20 : 10;
  const filled = share < 1 ? Math.min(width - 1, Math.ceil(share * width)) : width;
  const tone = share >= 1 ? 'red' : share >= 0.8 ? 'yellow' : 'green';
  return { text: '█'.repeat(filled) + '░'.repeat(width - filled), tone };
}
