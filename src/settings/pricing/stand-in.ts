import type { ModelInfo } from '@pydantic/genai-prices';
import { bareName } from './model-names.js';

/** A count of parameters marks open weights, which anybody may serve at any price. */
const SIZE = /\b\d+b\b/;
/** The first number in a name, with its minor part. A longer number is a date. */
const VERSION = /(?<!\d)\d\d?([-.]\d\d?)?(?!\d)/;

interface Likeness {
  id: string;
  /** The name without its version: `gpt-6.1-sol` is of the family `gpt`, `sol`. */
  family: string[];
  version: number[];
}

/**
 * The listed model whose price stands in for an unlisted one of the same vendor: the latest of its family, or else the
 * dearest of the vendor's latest generation, so that a cap errs towards stopping.
 */
export function standInFor(
  model: string,
  listed: readonly ModelInfo[],
  outputRate: (id: string) => number | undefined,
): string | undefined {
  if (SIZE.test(model)) return undefined;
  const { family } = likenessOf(model);
  const latestFirst = listed
    .filter(({ id, deprecated }) => !deprecated && !SIZE.test(id) && outputRate(id))
    .map(({ id }) => likenessOf(id))
    .sort((a, b) => compareVersions(b.version, a.version));

  const isKin = (other: Likeness): boolean =>
    other.family.every((word) => family.includes(word)) && other.family.length >= Math.min(2, family.length);
  const [closest] = latestFirst.filter(isKin).sort((a, b) => b.family.length - a.family.length);
  if (closest) return closest.id;

  const sameLine = latestFirst.filter((other) => other.family[0] === family[0]);
  const candidates = sameLine.length > 0 ? sameLine : latestFirst;
  const current = candidates.filter(({ version }) => version[0] === candidates[0]?.version[0]);
  return current.sort((a, b) => (outputRate(b.id) ?? 0) - (outputRate(a.id) ?? 0))[0]?.id;
}

function likenessOf(id: string): Likeness {
  const name = bareName(id);
  const family = name.split(/[-._:]/).filter((part) => !/^v?\d+$/.test(part));
  return { id, family, version: VERSION.exec(name)?.[0].split(/[-.]/).map(Number) ?? [] };
}

function compareVersions(a: number[], b: number[]): number {
  return a.join('-').localeCompare(b.join('-'), 'en', { numeric: true });
}
