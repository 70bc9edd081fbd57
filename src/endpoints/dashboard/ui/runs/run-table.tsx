import type { ReactNode } from 'react';
import { formatCost, formatCount, formatDuration } from '../../../../system/text/units.js';
import type { RunLine } from '../../api.js';
import { runLink } from '../data/use-route.js';
import { Badge, statusWord } from '../parts/badge.js';
import { type Column, Table } from '../parts/table.js';
import { dateTimeText, folderName, titleOf, tokensText } from '../parts/wording.js';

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
  { title: 'Status', cell: (line) => <Badge word={statusWord(line)} /> },
];
const WORK: Column<RunLine>[] = [
  { title: 'Time', kind: 'number wide', cell: ({ duration_ms }) => formatDuration(duration_ms) },
  { title: 'Steps', kind: 'number wide', cell: ({ steps }) => formatCount(steps) },
];
const SPEND: Column<RunLine>[] = [
  { title: 'Tokens', kind: 'number wide', cell: tokensText },
  { title: 'Cost', kind: 'number', cell: ({ cost }) => formatCost(cost) },
];

export function RunTable({ runs, isBrief }: { runs: readonly RunLine[]; isBrief?: boolean }): ReactNode {
  if (runs.length === 0) return <p className="empty">No runs.</p>;
  const columns = [...NAME, ...(isBrief ? [] : WORK), ...SPEND];
  return <Table label="Runs" columns={columns} rows={runs} keyOf={({ run }) => run} />;
}
