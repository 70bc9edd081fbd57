import { win32 } from 'node:path';
import { toTokens, totalTokens } from '../../../protocol/tokens.js';
import { shortId, shortModel } from '../../system/text/summary-text.js';
import type { Column } from '../../system/text/table.js';
import {
  formatCompact,
  formatCost,
  formatCount,
  formatDuration,
  formatTime,
  formatUsd,
  plural,
} from '../../system/text/units.js';
import { achievedNotes } from '../tuning/wording.js';
import { leftOutNotes } from './left-out.js';
import {
  type AnyReport,
  type BreakdownReport,
  isBreakdown,
  type Report,
  type ReportRow,
  type Savings,
  type ShareRow,
  type Waste,
} from './types.js';

/** A table with its cells as a person reads them, for the terminal and for Markdown alike. */
export interface Section {
  title: string;
  columns: Omit<Column<string[]>, 'cell'>[];
  rows: string[][];
  /** Sentences below the table. */
  remarks: string[];
}

const PROJECT_WIDTH = 28;
const right = (title: string) => ({ title, align: 'right' as const });

const ROW_MEANINGS: Partial<Record<Report['by'], string>> = {
  week: 'A week is named by its Monday.',
  block: "A block is five hours of one agent's plan, from the whole hour of its first request in these logs.",
};
const DOLLAR_COLUMNS: Column<ReportRow>[] = [
  { ...right('Cost'), cell: ({ cost }) => formatCost(cost) },
  { ...right('Waste'), cell: ({ waste_usd }) => (waste_usd > 0 ? estimate(waste_usd) : '') },
];
const AGENT_COLUMN: Column<ReportRow> = { title: 'Agent', cell: ({ agent }) => agent ?? '' };
const GROUP_COLUMNS: Column<ReportRow>[] = [
  { ...right('Runs'), cell: ({ runs }) => formatCount(runs) },
  { ...right('Input'), cell: ({ tokens }) => formatCompact(tokens.input) },
  { ...right('Cache read'), cell: ({ tokens }) => formatCompact(tokens.cache_read) },
  { ...right('Cache write'), cell: ({ tokens }) => formatCompact(tokens.cache_write) },
  { ...right('Output'), cell: ({ tokens }) => formatCompact(tokens.output) },
  ...DOLLAR_COLUMNS,
];
const RUN_COLUMNS: Column<ReportRow>[] = [
  { title: 'Date', cell: ({ date }) => date ?? '' },
  { title: 'Model', cell: ({ model }) => shortModel(model ?? '') },
  { ...right('Tokens'), cell: ({ tokens }) => formatCompact(totalTokens(toTokens(tokens))) },
  ...DOLLAR_COLUMNS,
  { title: 'Project', cell: ({ project }) => win32.basename(project ?? '') },
  { title: 'Work', maxWidth: 40, cell: ({ label }) => label ?? '' },
];

export function sectionsOf(report: AnyReport): Section[] {
  const spend = isBreakdown(report) ? breakdownSections(report) : [spendSection(report)];
  const sections = [...spend, wasteSection(report.waste), savingsSection(report.savings)];
  return sections.filter(({ rows }) => rows.length > 0);
}

function breakdownSections(report: BreakdownReport): Section[] {
  const { by, rows, servers = [], total } = report;
  const figures = [right('Cost'), right('Share')];
  const cells = ({ label, cost, share }: ShareRow): string[] => [
    label,
    formatCost(cost),
    total.cost.usd ? `${(share * 100).toFixed(1)}%` : '',
  ];
  const isUnexplained = rows.some(({ key, share }) => key === 'unattributed' && share >= 0.005);
  return [
    {
      title: `Spend by ${by}${periodText(report)}`,
      columns: [{ title: by === 'part' ? 'Part' : 'Tool', maxWidth: 56 }, ...figures],
      rows: [...rows.map(cells), ['Total', formatCost(total.cost), '']],
      remarks: [
        'A text is charged for every request that carried it. `aac tune` finds settings that carry less.',
        ...(isUnexplained ? ['Unattributed spend was reported only as a total, or its log is gone.'] : []),
      ],
    },
    {
      title: 'MCP servers, as a part of that spend',
      columns: [{ title: 'Server' }, ...figures],
      rows: servers.map(cells),
      remarks: [],
    },
  ];
}

function spendSection(report: Report): Section {
  const { by, rows, total } = report;
  const columns = by === 'run' ? RUN_COLUMNS : [...(by === 'block' ? [AGENT_COLUMN] : []), ...GROUP_COLUMNS];
  const cells = (name: string, row: ReportRow): string[] => [name, ...columns.map(({ cell }) => cell(row))];
  return {
    title: `Spend by ${by}${periodText(report)} (${report.time_zone})`,
    columns: [{ title: by.charAt(0).toUpperCase() + by.slice(1) }, ...columns],
    rows: [...rows.map((row) => cells(nameOf(row.key, by), row)), cells('Total', { key: '', ...total })],
    remarks: ROW_MEANINGS[by] ? [ROW_MEANINGS[by]] : [],
  };
}

function wasteSection(waste: Waste[]): Section {
  return {
    title: 'Waste, as a part of that spend',
    columns: [{ title: 'Kind' }, right('Cost'), right('Runs'), { title: 'Worst run' }, { title: 'Prevent with' }],
    rows: waste.map(({ title, usd, runs, worst_run, setting }) => [
      title,
      usd === null ? 'unknown' : estimate(usd),
      formatCount(runs),
      shortId(worst_run),
      setting,
    ]),
    remarks: waste.map(({ title, setting, remedy }) => `${title}: ${setting} ${remedy}.`),
  };
}

function savingsSection({ achieved, tuning = [], projected, overhead }: Savings): Section {
  const { tasks, unpriced_tasks, unfinished_tasks, gross_usd, net_usd } = achieved;
  const basis =
    tasks > 0 ? `${plural(tasks, 'task')} against the top rung alone` : 'only `aac run` can verify a saving';
  const wasSupervised = tasks + unpriced_tasks + unfinished_tasks > 0 || overhead.ms > 0 || overhead.usd > 0;
  const own = [
    ['Achieved', estimate(gross_usd), basis],
    ['Overhead', estimate(overhead.usd), `tokens that aac caused, and ${formatDuration(overhead.ms)} of deciding`],
    [net_usd < 0 ? 'Net loss' : 'Net saving', estimate(net_usd), 'achieved, less overhead'],
  ];
  const tuned = tuning.filter(({ sessions }) => sessions > 0);
  const tunedRows = tuned.map(({ harness, saved_usd }) => [
    saved_usd < 0 ? 'Tuning, a loss' : 'Tuning, achieved',
    estimate(saved_usd),
    `${harness}, against a replay under its old settings`,
  ]);
  return {
    title: 'Savings',
    columns: [{ title: 'Kind' }, right('Dollars'), { title: 'Basis' }],
    rows: [
      ...(wasSupervised ? own : []),
      ...tunedRows,
      ...projected.map(({ usd, detail }) => ['Projected', estimate(usd), detail]),
    ],
    remarks: [
      ...leftOutNotes(achieved),
      ...tuned.flatMap(achievedNotes),
      ...(projected.length > 0 ? ['Projected savings were not applied, so they saved nothing.'] : []),
    ],
  };
}

function estimate(usd: number): string {
  return usd === 0 ? formatUsd(0) : `~${formatUsd(usd)}`;
}

/** The end of a path says most. */
function nameOf(key: string, by: Report['by']): string {
  if (by === 'run') return shortId(key);
  if (by !== 'project' || key.length <= PROJECT_WIDTH) return key;
  const lastFolders = /[\\/].*/.exec(key.slice(1 - PROJECT_WIDTH))?.[0];
  return `…${lastFolders ?? `/${win32.basename(key)}`}`;
}

function periodText({ since, until, filter = {} }: AnyReport): string {
  const show = (ms: number): string => formatTime(ms).slice(0, 16).replace(' 00:00', '');
  const named = Object.entries(filter).flatMap(([kind, word]) => (word === undefined ? [] : `, ${kind} ${word}`));
  return [
    ...named,
    since === null ? '' : `, from ${show(since)}`,
    until === null ? '' : `, before ${show(until)}`,
  ].join('');
}
