import stringWidth from 'string-width';
import { type Action, isModelAction } from '../../protocol/actions.js';
import type { Decision } from '../../protocol/decision.js';
import { shortModel } from '../system/text/summary-text.js';
import type { Cell, Row, Tone } from './row.js';
import type { Moment, Step, Turn } from './timeline.js';

const SHOWS_RESULTS_FROM = 72;
const SHOWS_EVERYTHING_FROM = 110;
const ROUTINE_WIDTH = 30;
const MARK_AND_GAPS = 5;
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

/**
 * A row for each moment. Narrow terminals lose the result's text. Wide ones gain the reason to go on, and name the model
 * in every step and not only where it changes.
 */
export function timelineRows(moments: readonly Moment[], columns: number): Row[] {
  const steps = moments.filter((moment) => moment.kind === 'step');
  const widest = (textOf: (step: Step) => string): number => Math.max(0, ...steps.map((s) => stringWidth(textOf(s))));
  const isWide = columns >= SHOWS_EVERYTHING_FROM;
  const number = Math.max(3, String(steps.at(-1)?.number ?? 0).length);
  const model = Math.min(MAX_MODEL_WIDTH, Math.floor(columns / 5), widest(modelOf));
  const routine = isWide ? ROUTINE_WIDTH : widest((step) => routineText(step, false));
  const namesModel = (step: Step): boolean =>
    model > 0 && (isWide || step.model !== steps[steps.indexOf(step) - 1]?.model);
  const [calls, outputs] = [widest(callOf), widest(outputOf)];

  const stepCells = (step: Step): Cell[] => {
    const room = columns - number - MARK_AND_GAPS - routine - (namesModel(step) ? model + 1 : 0);
    // What short results leave over goes to the commands, and the other way round.
    const call = Math.min(calls + 1, Math.max(Math.floor(room / 2), room - Math.max(outputs, 1)));
    const work: Cell[] = [
      { text: callOf(step), width: call },
      { text: outputOf(step), tone: 'dim', grow: true },
    ];
    return [
      resultMark(step),
      ...(columns >= SHOWS_RESULTS_FROM ? work : [{ text: callOf(step), grow: true }]),
      ...(namesModel(step) ? [{ text: modelOf(step), width: model }] : []),
      { text: routineText(step, isWide), tone: 'dim', width: routine, align: isWide ? undefined : 'right' },
    ];
  };
  return moments.map((moment): Row => {
    const margin = { text: moment.kind === 'step' ? String(moment.number) : '', width: number };
    return [
      { ...margin, tone: 'dim', align: 'right' },
      ...(moment.kind === 'step' ? stepCells(moment) : cellsOf(moment)),
    ];
  });
}

function cellsOf(moment: Exclude<Moment, Step>): Cell[] {
  if (moment.kind === 'decision') return decisionCells(moment);
  const tone = moment.kind === 'failure' ? 'red' : 'dim';
  return [
    { text: moment.kind === 'failure' ? '!' : '›', tone },
    { text: moment.text, tone, grow: true },
  ];
}

function callOf({ call, isDelegated }: Step): string {
  return `${isDelegated ? '↳ ' : ''}${call.name} ${call.preview}`;
}

function outputOf({ result }: Step): string {
  return result?.denied ? 'denied' : (result?.preview ?? '');
}

function routineText({ routine }: Step, withReason: boolean): string {
  if (routine === undefined) return '';
  return routineLabel(routine) + (withReason ? `: ${inWords(routine.reason)}` : '');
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
    { text: `${veto ? 'veto' : label} ${shortModel(resource ?? '').slice(0, MAX_RESOURCE_WIDTH)}`, tone },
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
  return shortModel(model ?? '');
}
