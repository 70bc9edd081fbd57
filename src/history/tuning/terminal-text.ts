import { type Column, formatTable } from '../../system/text/table.js';
import { formatCount, formatTime, formatUsd, plural } from '../../system/text/units.js';
import { wrapped } from '../../system/text/wrap.js';
import type { Gain, HarnessAdvice, TuningReport } from './types.js';
import {
  achievedNotes,
  adviceNotes,
  type CurveBar,
  curveBars,
  QUALITY_NOTE,
  type SettingRow,
  settingRows,
  shareText,
} from './wording.js';

const BAR_WIDTH = 36;

const figure = (title: string, show: (gain: Gain) => string): Column<SettingRow> => ({
  title,
  align: 'right',
  cell: ({ gain }) => (gain ? show(gain) : ''),
});
const COLUMNS: Column<SettingRow>[] = [
  { title: 'SETTING', cell: ({ name }) => name },
  { title: 'NOW', cell: ({ now }) => now },
  { title: 'PROPOSED', cell: ({ proposed }) => proposed },
  figure('SAVES', ({ usd }) => `~${formatUsd(usd)}`),
  figure('SHARE (90%)', shareText),
  figure('COMPACTIONS', ({ compactions_added }) => `+${formatCount(compactions_added)}`),
  figure('DEARER', ({ dearer_sessions }) => plural(dearer_sessions, 'session')),
];

/** What `aac tune` prints: the projections, and apart from them what was achieved. */
export function tuningText({ since, harnesses, achieved }: TuningReport): string {
  const day = formatTime(since).slice(0, 10);
  const none = `Too little history, so nothing is proposed: no session since ${day} is in the store. \`aac import PATH\` reads logs that are not in their usual folder, and --since looks further back.`;
  const proposes = harnesses.some(({ reason }) => !reason);
  const blocks = [
    ...(harnesses.length === 0 ? [none] : harnesses.flatMap((advice) => adviceBlocks(advice, day))),
    ...(proposes
      ? [`These are projections from a replay of your requests, and have saved nothing yet.\n${QUALITY_NOTE}`]
      : []),
    ...(achieved.length > 0 ? [['Achieved', ...achieved.flatMap(achievedNotes)].join('\n  ')] : []),
  ];
  return wrapped(blocks.join('\n\n'));
}

function adviceBlocks(advice: HarnessAdvice, day: string): string[] {
  const { harness, recorded, reason } = advice;
  const title = `${harness}: ${plural(recorded.sessions, 'session')} and ${plural(recorded.requests, 'request')} since ${day} cost ~${formatUsd(recorded.usd)}`;
  const table = reason ? [] : [formatTable(COLUMNS, settingRows(advice))];
  const bars = curveBars(advice);
  return [[title, ...table, ...adviceNotes(advice)].join('\n'), ...(bars.length > 0 ? [plot(bars)] : [])];
}

function plot(bars: readonly CurveBar[]): string {
  const most = Math.max(...bars.map(({ usd }) => usd));
  const draw = ({ usd, allowed, remark }: CurveBar): string =>
    `${(allowed ? '█' : '░').repeat(Math.round((BAR_WIDTH * usd) / most))} ${remark}`;
  const columns: Column<CurveBar>[] = [
    { title: 'COMPACT AT', align: 'right', cell: ({ name }) => name },
    { title: 'COST', align: 'right', cell: ({ usd }) => `~${formatUsd(usd)}` },
    { title: '', cell: draw },
  ];
  return formatTable(columns, bars);
}
