import type { ReactNode } from 'react';
import { formatCost, formatCount, formatDuration } from '../../../../system/text/units.js';
import type { RunLine } from '../../api.js';
import { runLink } from '../data/use-route.js';
import { Badge, statusWord } from '../parts/badge.js';
import { type Column, Table } from '../parts/table.js';
import { dateTimeText, endingText, folderName, titleOf, tokensText } from '../parts/wording.js';

const NAME: Column<RunLine>[] = [
  {
    title: 'Run',
    kind: 'fill',
    cell: (line) => (
      <div className="clipped">
        <a href={runLink(line.run)}>{titleOf(line)}</a>
        <p className="muted small">
          {[dateTimeText(line.started_at), folderName(line.project), line.agent].join(' · ')}
        </p>
      </div>
    ),
  },
  {
    title: 'Status',
    cell: (line) => (
      <>
        <Badge word={statusWord(line)} />
        <p className="muted small ending">{endingText(line)}</p>
      </>
    ),
  },
];
const WORK: Column<RunLine>[] = [
  {
    title: 'Model',
    kind: 'wide',
    cell: ({ models }) => (
      <ul className="muted small models">
        {models.map((model) => (
          <li key={model} title={model}>
            {model}
          </li>
        ))}
      </ul>
    ),
  },
  { title: 'Time', kind: 'number widest', cell: ({ duration_ms }) => formatDuration(duration_ms) },
  { title: 'Steps', kind: 'number widest', cell: ({ steps }) => formatCount(steps) },
];
const SPEND: Column<RunLine>[] = [
  { title: 'Tokens', kind: 'number wide', cell: tokensText },
  { title: 'Cost', kind: 'number', cell: ({ cost }) => formatCost(cost) },
];

interface RunTableProps {
  runs: readonly RunLine[];
  isBrief?: boolean;
  /** Heads the part of each run's cost that a filter asks for. */
  shareTitle?: string;
}

export function RunTable({ runs, isBrief, shareTitle }: RunTableProps): ReactNode {
  if (runs.length === 0) return <p className="empty">No runs.</p>;
  const spend: Column<RunLine>[] = shareTitle
    ? [
        { title: 'Whole run', kind: 'number wide', cell: ({ cost }) => formatCost(cost) },
        { title: shareTitle, kind: 'number', cell: ({ share }) => share && formatCost(share) },
      ]
    : SPEND;
  return (
    <Table label="Runs" columns={[...NAME, ...(isBrief ? [] : WORK), ...spend]} rows={runs} keyOf={({ run }) => run} />
  );
}
