import type { Gauge } from '../../controller/limits.js';
import { formatLimitValue, formatPercent } from '../../system/text/units.js';

/** Such as `40% of max_cost $5.00`. */
export function gaugeText(gauge: Gauge): string {
  return `${formatPercent(shareOf(gauge))} of ${gauge.name} ${formatLimitValue(gauge.name, gauge.limit)}`;
}

export function shareOf({ used, limit }: Gauge): number {
  return limit > 0 ? used / limit : 1;
}
