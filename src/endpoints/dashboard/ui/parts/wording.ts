import type { Action } from '../../../../../protocol/actions.js';
import { stopLabel } from '../../../../system/text/stop-label.js';
import { formatCompact, formatUsd } from '../../../../system/text/units.js';
import type { RunLine } from '../../api.js';

/** Each action's name, and the class that colours it. */
export const ACTION_LOOKS: Record<Action, { label: string; hue: string }> = {
  REUSE_EXPERIENCE: { label: 'Reuse', hue: 'reuse' },
  CALL_DETERMINISTIC_TOOL: { label: 'Deterministic tool', hue: 'script' },
  CALL_TOOL: { label: 'Tool', hue: 'tool' },
  RUN_SMALL_MODEL: { label: 'Small model', hue: 'tier-1' },
  RUN_LARGE_MODEL: { label: 'Large model', hue: 'tier-2' },
  RUN_FRONTIER_MODEL: { label: 'Frontier model', hue: 'tier-3' },
  DELEGATE_SUBAGENT: { label: 'Sub-agent', hue: 'delegate' },
  RETRY: { label: 'Retry', hue: 'waste' },
  CONTINUE: { label: 'Continue', hue: 'plain' },
  NUDGE: { label: 'Nudge', hue: 'waste' },
  COMPACT: { label: 'Compact', hue: 'plain' },
  DONE: { label: 'Done', hue: 'plain' },
  STOP: { label: 'Stop', hue: 'halt' },
  FALLBACK_TO_HARNESS: { label: 'No opinion', hue: 'plain' },
};

export const MAX_TITLE = 160;

const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });
const MINUTE = new Intl.DateTimeFormat(undefined, { timeStyle: 'short', hourCycle: 'h23' });

export function spaced(name: string): string {
  return name.replaceAll('_', ' ');
}

export function estimate(usd: number | null): string {
  if (usd === null) return 'unknown';
  return usd === 0 ? formatUsd(0) : `~${formatUsd(usd)}`;
}

/** A loss is put in words, since a minus sign is easy to miss. */
export function saving(usd: number | null): { text: string; tone: string } {
  if (usd !== null && usd < 0) return { text: `${estimate(-usd)} lost`, tone: 'bad' };
  return { text: estimate(usd), tone: usd ? 'good' : '' };
}

export function tokensText({ tokens }: RunLine): string {
  return tokens ? (tokens.complete ? '' : '≥') + formatCompact(tokens.total) : 'unknown';
}

export function titleOf({ title, run }: RunLine): string {
  const text = title?.trim() || `Run ${run.slice(0, 8)}`;
  return text.length > MAX_TITLE ? `${text.slice(0, MAX_TITLE)}…` : text;
}

export function folderName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

/** A project goes by its folder's name, unless another has the same. */
export function projectName(path: string, projects: readonly { key: string }[]): string {
  const isAmbiguous = projects.some(({ key }) => key !== path && folderName(key) === folderName(path));
  return isAmbiguous ? path : folderName(path);
}

/** The limit that stopped a run, or the exit code with which it failed. */
export function endingText({ status, stop, exit_code }: RunLine): string | undefined {
  if (stop) return stopLabel(stop);
  return status === 'failed' && exit_code ? `exit code ${exit_code}` : undefined;
}

/** Of a local date such as `2026-01-31`. */
export function dayText(date: string): string {
  return DAY.format(new Date(`${date}T12:00`));
}

export function dateTimeText(ms: number): string {
  return `${DAY.format(ms)}, ${MINUTE.format(ms)}`;
}

export function clockText(ms: number): string {
  return CLOCK.format(ms);
}
