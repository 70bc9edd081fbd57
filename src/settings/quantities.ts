import * as z from 'zod';

const MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const SCALE: Record<string, number> = {
  '': 1,
  k: 1e3,
  m: 1e6,
  kb: 1e3,
  mb: 1e6,
  gb: 1e9,
  kib: 2 ** 10,
  mib: 2 ** 20,
  gib: 2 ** 30,
};
const NUMBER = String.raw`(\d+(?:\.\d*)?(?:e[+-]?\d+)?|\.\d+)`;

/** A number as people write it, in a flag or a file. `read` gives NaN for anything else. */
function quantity(expected: string, read: (text: string) => number) {
  return z
    .union([z.string(), z.number()], `expected ${expected}`)
    .transform((value, context) => {
      const number = read(String(value).trim().toLowerCase());
      if (Number.isFinite(number)) return number;
      context.addIssue({ code: 'custom', message: `expected ${expected}` });
      return z.NEVER;
    })
    .describe(expected);
}

export const dollars = quantity('dollars, such as 2.50', (text) =>
  Number(new RegExp(`^\\$?${NUMBER}$`).exec(text)?.[1]),
);

export const wholeNumber = quantity('a whole number, such as 200, 500k or 2M', (text) => scaled(text, /^[km]?$/));

export const bytes = quantity('a size, such as 32MiB', (text) => scaled(text, /^([kmg]i?b)?$/) || Number.NaN);

/** Milliseconds. A bare number is seconds, as for `timeout`. */
export const duration = quantity('a duration, such as 90s, 10m or 1h30m', (text) => {
  const part = new RegExp(`${NUMBER} ?(ms|s|m|h|d|$) ?`, 'g');
  if (text.replace(part, '') !== '') return Number.NaN;
  return (
    [...text.matchAll(part)].reduce((sum, [, n, unit]) => sum + Number(n) * (MS[unit || 's'] ?? 0), 0) || Number.NaN
  );
});

export const share = quantity('a share, such as 80% or 0.8', (text) => {
  const [, number, percent] = new RegExp(`^${NUMBER} ?(%?)$`).exec(text) ?? [];
  const value = Number(number) / (percent ? 100 : 1);
  return value <= 1 ? value : Number.NaN;
});

function scaled(text: string, units: RegExp): number {
  const [, number, unit = ''] = new RegExp(`^${NUMBER} ?([a-z]*)$`).exec(text.replaceAll('_', '')) ?? [];
  const value = Number((Number(number) * (SCALE[unit] ?? Number.NaN)).toPrecision(15));
  return units.test(unit) && Number.isSafeInteger(value) ? value : Number.NaN;
}

export const LIMIT_SCHEMAS = {
  max_cost: dollars,
  max_tokens: wholeNumber,
  max_steps: wholeNumber,
  max_tool_calls: wholeNumber,
  max_time: duration,
  max_idle: duration,
  max_daily_cost: dollars,
  max_quota: share,
};
