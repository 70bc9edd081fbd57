import { plainLine } from '../../system/text/plain-text.js';
import { formatTable } from '../../system/text/table.js';
import { formatCost, formatDuration, formatPercent, formatTime, formatUsd, plural } from '../../system/text/units.js';
import { wrapped } from '../../system/text/wrap.js';
import { sum } from '../../tasks/learning/statistics.js';
import type { ReportRow, ShareRow, Totals } from '../reports/types.js';
import { nextStep } from './next-step.js';
import type { Overview } from './overview.js';

const SHOWN_PARTS = 5;
const BAR_WIDTH = 30;

type Line = [name: string, totals: Totals, remark?: string];

/** One screen of 24 rows. */
export function overviewText(overview: Overview): string {
  const { command, why } = nextStep(overview);
  const next = [`Next: ${command}`, wrapped(`  ${plainLine(why)}`)].join('\n');
  return [spendTable(overview), partsTable(overview), next, wrapped(footnote(overview))].join('\n\n');
}

function spendTable({ now, today, week, month, blocks }: Overview): string {
  const ofBlock = (block: ReportRow): Line => {
    const { agent, key, ends_at = now } = block;
    const times = `${key.slice(11)} to ${formatTime(ends_at).slice(11, 16)}, ${formatDuration(ends_at - now)} left`;
    return ['This five-hour block', block, `${agent}, ${times}`];
  };
  const lines: Line[] = [['Today', today], ['This week', week], ['This month', month], ...blocks.map(ofBlock)];
  const table = formatTable<Line>(
    [
      { title: 'YOUR AGENTS', cell: ([name]) => name },
      { title: 'COST', align: 'right', cell: ([, { runs, cost }]) => (runs > 0 ? formatCost(cost) : 'nothing') },
      { title: '', cell: ([, { runs }, remark]) => remark ?? (runs > 0 ? plural(runs, 'run') : '') },
    ],
    lines,
  );
  return blocks.length > 0 ? table : `${table}\nNo five-hour block is under way.`;
}

function partsTable({ since, total, parts }: Overview): string {
  const spent = `${formatCost(total.cost)} in ${plural(total.runs, 'run')} since ${formatTime(since).slice(0, 10)}`;
  const title = wrapped(`Where the money went: ${spent}`);
  const dearest = parts.filter(({ share }) => share > 0).sort((a, b) => b.share - a.share);
  if (dearest.length === 0) return title;
  const others = dearest.splice(SHOWN_PARTS);
  const usd = sum(others.map(({ cost }) => cost.usd ?? 0));
  const rest: ShareRow = {
    key: '',
    label: 'All else',
    cost: { usd, basis: 'estimated' },
    share: sum(others.map(({ share }) => share)),
  };
  const rows = others.length > 0 ? [...dearest, rest] : dearest;
  const most = Math.max(...rows.map(({ share }) => share));
  const table = formatTable<ShareRow>(
    [
      { title: '', cell: ({ label }) => label },
      { title: '', align: 'right', cell: ({ cost }) => formatCost(cost) },
      { title: '', align: 'right', cell: ({ share }) => formatPercent(share) },
      { title: '', cell: ({ share }) => '█'.repeat(Math.round((BAR_WIDTH * share) / most)) },
    ],
    rows,
  );
  // Its line of titles is empty.
  return title + table;
}

function footnote({ total, achieved }: Overview): string {
  const saved = sum(achieved.map(({ saved_usd }) => saved_usd));
  const { unpriced } = total.cost;
  return [
    saved > 0 && `Tuning has saved ~${formatUsd(saved)} so far.`,
    unpriced && plainLine(`No price is known for ${unpriced.join(', ')}.`),
    `~ is an estimate at list prices, which on a subscription are no bill${unpriced ? ', and ≥ a lower bound' : ''}.`,
    'See more with `aac report`, `aac dashboard` and `aac --help`.',
  ]
    .filter(Boolean)
    .join(' ');
}
