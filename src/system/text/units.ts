import type { LimitName, Summary } from '../../../protocol/summary.js';

/** Small amounts keep two significant digits, so that spend never shows as $0.00. */
export function formatUsd(usd: number): string {
  const size = Math.abs(usd);
  const decimals =
    size === 0 || size >= 1 ? 2 : Math.min(8, Math.max(size >= 0.1 ? 3 : 4, 1 - Math.floor(Math.log10(size))));
  return `${usd < 0 ? '-' : ''}$${size.toFixed(decimals).replace(/(\.\d\d\d*?)0+$/, '$1')}`;
}

/** A cost with its basis: `~` marks an estimate and `≥` a lower bound. */
export function formatCost({ usd, basis }: Pick<Summary['cost'], 'usd' | 'basis'>): string {
  if (usd === null) return 'unknown';
  return `${{ reported: '', estimated: '~', partial: '≥', unknown: '' }[basis]}${formatUsd(usd)}`;
}

export function formatCount(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function formatCompact(count: number): string {
  if (count < 1000) return String(Math.round(count));
  const [size, suffix] = count < 999_500 ? [1e3, 'k'] : count < 999.5e6 ? [1e6, 'M'] : [1e9, 'G'];
  return `${Number((count / size).toPrecision(3))}${suffix}`;
}

export function formatBytes(bytes: number): string {
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

export function formatDuration(ms: number): string {
  if (ms < 10) return `${Number(ms.toPrecision(2))}ms`;
  if (ms < 1000) return `${Math.round(ms)}ms`;
  if (ms < 60_000) return `${Number((ms / 1000).toFixed(1))}s`;
  const minutes = Math.floor(ms / 60_000);
  return minutes < 60 ? `${minutes}m${Math.floor(ms / 1000) % 60}s` : `${Math.floor(minutes / 60)}h${minutes % 60}m`;
}

export function formatPercent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

/** In the local time zone, as `2026-01-31 09:05:00`. */
export function formatTime(ms: number): string {
  const local = new Date(ms - new Date(ms).getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 19).replace('T', ' ');
}

/** For a time that somebody waits for, perhaps reading a log in another place: `2026-01-31 09:05:00 UTC+01:00`. */
export function formatZonedTime(ms: number): string {
  const minutes = -new Date(ms).getTimezoneOffset();
  const offset = new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
  return `${formatTime(ms)} UTC${minutes === 0 ? '' : (minutes > 0 ? '+' : '-') + offset}`;
}

export function formatLimitValue(name: LimitName, value: number): string {
  if (name === 'max_cost' || name === 'max_daily_cost') return formatUsd(value);
  if (name === 'max_time' || name === 'max_idle') return formatDuration(value);
  return name === 'max_quota' ? formatPercent(value) : formatCount(value);
}

export function flagOf(name: LimitName): string {
  return `--${name.replaceAll('_', '-')}`;
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}
