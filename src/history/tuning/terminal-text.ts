import { type Column, formatTable } from '../../system/text/table.js';
import { formatCount, formatTime, formatUsd, plural } from '../../system/text/units.js';
import type { Gain, HarnessAdvice, SettingAdvice, TuningReport } from './types.js';
import { achievedNotes, adviceNotes, QUALITY_NOTE, shareText, valueText } from './wording.js';

const BAR_WIDTH = 36;

interface Row {
  name: string;
  now: string;
  proposed: string;
  gain?: Gain;
}

const figure = (title: string, show: (gain: Gain) => string): Column<Row> => ({
  title,
  align: 'right',
  cell: ({ gain }) => (gain ? show(gain) : ''),
});
const COLUMNS: Column<Row>[] = [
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
  const none = `Too little history, so nothing is proposed: no session since ${day} is in the store. \`aac import\` reads your agents' logs, and --since looks further back.`;
  const proposes = harnesses.some(({ reason }) => !reason);
  return [
    ...(harnesses.length === 0 ? [none] : harnesses.flatMap((advice) => adviceBlocks(advice, day))),
    ...(proposes
      ? [`These are projections from a replay of your requests, and have saved nothing yet.\n${QUALITY_NOTE}`]
      : []),
    ...(achieved.length > 0 ? [['Achieved', ...achieved.flatMap(achievedNotes)].join('\n  ')] : []),
  ].join('\n\n');
}

function adviceBlocks(advice: HarnessAdvice, day: string): string[] {
  const { harness, recorded, by_setting, projected, reason, curve } = advice;
  const title = `${harness}: ${plural(recorded.sessions, 'session')} and ${plural(recorded.requests, 'request')} since ${day} cost ~${formatUsd(recorded.usd)}`;
  const rows = [...by_setting.map(rowOf), { name: 'Together', now: '', proposed: '', gain: projected }];
  const figures = [title, ...(reason ? [] : [formatTable(COLUMNS, rows)]), ...adviceNotes(advice)].join('\n');
  return curve.length > 0 && recorded.usd > 0 ? [figures, plot(advice)] : [figures];
}

function rowOf({ name, available, now, is_set, proposed, alone }: SettingAdvice): Row {
  if (!available) return { name, now: 'no such setting', proposed: '' };
  const shown = now === null ? 'default' : `${valueText(now)}${is_set ? '' : ' (default)'}`;
  return { name, now: shown, proposed: proposed === undefined ? 'keep' : valueText(proposed), gain: alone };
}

function plot({ curve, settings, recorded }: HarnessAdvice): string {
  const bars = [
    ...curve.map(({ compact_at, usd, allowed }) => {
      const remark = compact_at === settings.compact_at ? 'proposed' : allowed ? '' : 'too low to be safe';
      return { name: valueText(compact_at), usd, fill: allowed ? '█' : '░', remark };
    }),
    { name: 'as recorded', usd: recorded.usd, fill: '█', remark: '' },
  ];
  const most = Math.max(...bars.map(({ usd }) => usd));
  return formatTable<(typeof bars)[number]>(
    [
      { title: 'COMPACT AT', align: 'right', cell: ({ name }) => name },
      { title: 'COST', align: 'right', cell: ({ usd }) => `~${formatUsd(usd)}` },
      { title: '', cell: ({ usd, fill, remark }) => `${fill.repeat(Math.round((BAR_WIDTH * usd) / most))} ${remark}` },
    ],
    bars,
  );
}
