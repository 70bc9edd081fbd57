/** To a tenth of a point, since solve rates are compared to within one. */
export function formatRate(share: number): string {
  return `${Number((share * 100).toFixed(1)).toFixed(1)}%`;
}

/** A difference of two rates, with its sign. */
export function formatPoints(difference: number): string {
  const points = Number((difference * 100).toFixed(1));
  return `${points > 0 ? '+' : ''}${points.toFixed(1)}`;
}
