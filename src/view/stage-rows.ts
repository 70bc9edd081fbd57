import { formatCost } from '../system/text/units.js';
import type { StageLine } from './board.js';
import type { Cell, Room, Row } from './row.js';

/** A longer chain goes straight down. */
const DEEPEST = 5;
const MARKS: Record<StageLine['state'], Cell> = {
  passed: { text: '✓', tone: 'green' },
  failed: { text: '✗', tone: 'red' },
  running: { text: '▶', tone: 'cyan' },
  waiting: { text: '?', tone: 'yellow' },
  unfinished: { text: '■', tone: 'yellow' },
  held_back: { text: '–', tone: 'dim' },
  not_started: { text: '·', tone: 'dim' },
};

/** What stands before the name of a stage that has this many stages behind it. */
export function branchingOf(depth: number): string {
  return depth === 0 ? '' : `└${'──'.repeat(Math.min(depth, DEEPEST) - 1)}▸ `;
}

/** The title, and as many stages as fit, from just before the first that is at work. */
export function stageRows(title: string, stages: readonly StageLine[], { columns, rows }: Room): Row[] {
  const active = stages.findIndex(({ state }) => state === 'running' || state === 'waiting');
  const first = Math.max(0, Math.min(active - 1, stages.length - (rows - 1)));
  const shown = stages
    .slice(first, first + rows - 1)
    .map((stage) => ({ ...stage, label: branchingOf(stage.depth) + stage.name }));
  const widest = (key: 'label' | 'words'): number => Math.max(0, ...shown.map((stage) => stage[key].length));
  const passed = stages.filter(({ state }) => state === 'passed').length;
  const heading: Row = [
    { text: 'aac', tone: 'cyan' },
    { text: title, tone: 'bold', grow: true },
    { text: `${passed} of ${stages.length} passed`, tone: 'dim' },
  ];
  const list = shown.map(
    ({ state, label, words, needs, cost }): Row => [
      { ...MARKS[state], width: 3, align: 'right' },
      { text: label, width: Math.min(Math.floor(columns / 3), widest('label')) },
      { text: words, tone: MARKS[state].tone, width: widest('words') },
      { text: needs, tone: 'dim', grow: true },
      { text: cost ? formatCost(cost) : '' },
    ],
  );
  return [heading, ...list];
}
