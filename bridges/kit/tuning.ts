import { applyEdits, modify } from 'jsonc-parser';
import { valueAt } from '../../protocol/json.js';
import type { HarnessSetting } from '../../protocol/tuning.js';

/** A setting for each value that is there. Keys are dotted paths. */
export function settingsOf(values: Record<string, string | number | undefined>): HarnessSetting[] {
  return Object.entries(values).flatMap(([key, value]) => (value === undefined ? [] : [{ at: key.split('.'), value }]));
}

/** The positive number at a dotted path, converted into aac's unit. */
export function numberAt(settings: unknown, key: string, convert = (value: number) => value): number | undefined {
  const value = Number(valueAt(settings, key.split('.')));
  return value > 0 ? Math.round(convert(value)) : undefined;
}

/** JSON with the settings in it. The rest of the text stays as it is, with its comments and placeholders. */
export function withSettings(json: string | undefined, settings: readonly HarnessSetting[]): string {
  const put = (text: string, { at, value }: HarnessSetting): string =>
    applyEdits(text, modify(text, [...at], value, {}));
  return settings.reduce(put, json?.trim() || '{}');
}
