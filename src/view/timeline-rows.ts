import { type Action, isModelAction } from '../../protocol/actions.js';
import type { Decision } from '../../protocol/decision.js';
import type { Cell, Row, Tone } from './row.js';
import type { Moment, Step, Turn } from './timeline.js';

const SHOWS_RESULTS_FROM = 72;
const SHOWS_ROUTINE_REASONS_FROM = 110;
const MAX_MODEL_WIDTH = 18;
const MAX_RESOURCE_WIDTH = 20;

const ACTION_LOOKS: Record<Action, [label: string, tone: Tone]> = {
  REUSE_EXPERIENCE: ['reuse', 'green'],
  CALL_DETERMINISTIC_TOOL: ['tool', 'green'],
  CALL_TOOL: ['tool', 'cyan'],
  RUN_SMALL_MODEL: ['model', 'cyan'],
  RUN_LARGE_MODEL: ['model', 'magenta'],
  RUN_FRONTIER_MODEL: ['model', 'magenta'],
  DELEGATE_SUBAGENT: ['delegate', 'magenta'],
  RETRY: ['retry', 'yellow'],
  CONTINUE: ['continue', 'dim'],
  NUDGE: ['nudge', 'yellow'],
  COMPACT: ['compact', 'cyan'],
  DONE: ['done', 'green'],
  STOP: ['stop', 'red'],
  FALLBACK_TO_HARNESS: ['fallback', 'dim'],
};
const STATUS_TONES = { applied: 'green', advisory: 'dim', refused: 'red', enforced: 'red' } as const;

/** A row for each moment. Narrow terminals lose the result's text, and wide ones gain the reason to go on. */
export function timelineRows(moments: readonly Moment[], columns: number): Row[] {
  const steps = moments.filter((moment) => moment.kind === 'step');
  const widths = {
    columns,
    number: Math.max(3, String(steps.at(-1)?.number ?? 0).length),
    model: Math.min(MAX_MODEL_WIDTH, Math.floor(columns / 5), Math.max(0, ...steps.map((s) => modelOf(s).length))),
  };
  return moments.map((moment): Row => {
    const margin = { text: moment.kind === 'step' ? String(moment.number) : '', width: widths.number };
    return [{ ...margin, tone: 'dim', align: 'right' }, ...cellsOf(moment, widths)];
  });
}

interface Widths {
  columns: number;
  model: number;
}

function cellsOf(moment: Moment, widths: Widths): Cell[] {
  if (moment.kind === 'step') return stepCells(moment, widths);
  if (moment.kind === 'decision') return decisionCells(moment);
  const tone = moment.kind === 'failure' ? 'red' : 'dim';
  return [
    { text: moment.kind === 'failure' ? '!' : '›', tone },
    { text: moment.text, tone, grow: true },
  ];
}

function stepCells(step: Step, { columns, model }: Widths): Cell[] {
  const { call, result, routine, isDelegated } = step;
  const output = result?.denied ? 'denied' : (result?.preview ?? '');
  const hasReason = columns >= SHOWS_ROUTINE_REASONS_FROM;
  const nextWidth = hasReason ? 30 : 8;
  const resultWidth = Math.floor((columns - model - nextWidth) * 0.4);
  const next = routine ? routineLabel(routine) + (hasReason ? `: ${inWords(routine.reason)}` : '') : '';
  return [
    resultMark(step),
    { text: `${isDelegated ? '↳ ' : ''}${call.name} ${call.preview}`, grow: true },
    ...(columns >= SHOWS_RESULTS_FROM ? [{ text: output, tone: 'dim', width: resultWidth } as const] : []),
    ...(model > 0 ? [{ text: modelOf(step), width: model }] : []),
    { text: next, tone: 'dim', width: nextWidth, align: hasReason ? undefined : 'right' },
  ];
}

function resultMark({ result }: Step): Cell {
  if (result === undefined) return { text: '…', tone: 'yellow' };
  if (result.ok === false || result.denied) return { text: '✗', tone: 'red' };
  return result.ok ? { text: '✓', tone: 'green' } : { text: '·', tone: 'dim' };
}

function decisionCells({ decision, status, detail }: Turn): Cell[] {
  const { action, resource, reason, veto } = decision;
  const [label, tone] = ACTION_LOOKS[action];
  const hasEffect = status !== 'advisory' || (action !== 'DONE' && action !== 'FALLBACK_TO_HARNESS');
  return [
    { text: '◆', tone },
    { text: `${veto ? 'veto' : label} ${shortName(resource ?? '').slice(0, MAX_RESOURCE_WIDTH)}`, tone },
    { text: `· ${inWords(reason)}${detail ? ` (${detail})` : ''}`, tone: 'dim', grow: true },
    { text: hasEffect ? status : '', tone: STATUS_TONES[status] },
  ];
}

function routineLabel({ action }: Decision): string {
  if (action === 'STOP') return 'stop?';
  return isModelAction(action) ? 'stay' : ACTION_LOOKS[action][0];
}

function inWords(reason: string): string {
  return reason.replace(/_tier_[a-z]+$/, '').replaceAll('_', ' ');
}

function modelOf({ model }: Step): string {
  return shortName(model ?? '');
}

/** Without a provider's prefix or a release date, which would push the name itself out of its column. */
function shortName(model: string): string {
  return model.replace(/^.*\//, '').replace(/-20\d\d-?\d\d-?\d\d$/, '');
}
