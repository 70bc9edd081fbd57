/** Readers for JSON that nobody has checked yet. Each gives `undefined`, or an empty value, for the wrong type. */
export type JsonObject = { readonly [key: string]: unknown };

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): JsonObject | undefined {
  return isObject(value) ? value : undefined;
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** The objects in an array; anything else in it is left out. */
export function asObjects(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

/** What stands under these keys, each inside the last. An index is a key too. */
export function valueAt(value: unknown, keys: readonly string[]): unknown {
  const step = (outer: unknown, key: string): unknown =>
    typeof outer === 'object' && outer !== null && Object.hasOwn(outer, key) ? (outer as JsonObject)[key] : undefined;
  return keys.reduce(step, value);
}

/** Far above any real count or price, and low enough that sums stay exact. */
export const MAX_AMOUNT = 1e13;

/** A number that can be spend: finite and not negative. */
export function asAmount(value: unknown): number | undefined {
  return typeof value === 'number' && value >= 0 && value <= MAX_AMOUNT ? value : undefined;
}

/** A token count; a missing or impossible one is 0. */
export function asCount(value: unknown): number {
  return Math.round(asAmount(value) ?? 0);
}

/** Milliseconds since 1970, from such a number or an ISO date. */
export function asTime(value: unknown): number | undefined {
  return asAmount(typeof value === 'string' ? Date.parse(value) : value);
}

/** The object that a text holds, or `undefined` when it holds anything else. */
export function parseObject(text: string): JsonObject | undefined {
  try {
    return asObject(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** `{ ...object, ...fields }` for hot paths: on Node 20 a leading spread gives each copy a hidden class of its own. */
export function withFields<Base extends object, Fields extends object>(object: Base, fields: Fields): Base & Fields {
  return Object.assign({}, object, fields);
}
