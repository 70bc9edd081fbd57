import { shortId } from '../../system/text/summary-text.js';
import { formatPercent, formatUsd } from '../../system/text/units.js';
import { sum } from '../../tasks/learning/statistics.js';
import { ineffectiveText } from '../tuning/wording.js';
import type { Analysis } from './overview.js';

/** Waste below this share of the spend is not worth anybody's next minute. */
const LEAST_WASTE = 0.02;

export interface NextStep {
  command: string;
  why: string;
}

/** The one thing to do next: mend a tuning that went wrong, tune, look at the worst waste, or else set a cap. */
export function nextStep({ total, waste, advice, achieved }: Analysis): NextStep {
  const loss = achieved.find(({ active, saved_usd }) => active && saved_usd < 0);
  if (loss) {
    const why = `The settings that aac applied have cost ~${formatUsd(-loss.saved_usd)} more than the old ones.`;
    return { command: `aac tune --undo ${loss.harness}`, why };
  }
  const fault = achieved.map(ineffectiveText).find(Boolean);
  if (fault) return { command: 'aac doctor', why: `${fault}.` };

  const spent = total.cost.usd ?? 0;
  const proposals = advice.filter(({ reason }) => reason === undefined);
  if (proposals.length > 0) {
    const usd = sum(proposals.map(({ against_current, projected }) => (against_current ?? projected).usd));
    const names = proposals.map(({ harness }) => harness).join(' and ');
    const gain = `~${formatUsd(usd)} (${formatPercent(usd / spent)}) of that`;
    const why = `Other settings for ${names} would have saved ${gain}. This is a projection, and the effect on the work is unmeasured.`;
    return { command: 'aac tune --apply', why };
  }
  const [worst] = waste;
  if (worst?.usd && worst.usd >= spent * LEAST_WASTE) {
    const why = `${worst.title} cost ~${formatUsd(worst.usd)} of that, and most in this run. \`aac report\` says how to prevent it.`;
    return { command: `aac explain ${shortId(worst.worst_run)}`, why };
  }
  const why = 'No other setting would have saved much. It shows which of your limits hold, and where.';
  return { command: 'aac status', why };
}
