import type { Visibility } from '../../../protocol/bridge.js';
import { LIMIT_NAMES } from '../../../protocol/limit-names.js';
import type { LimitName } from '../../../protocol/summary.js';
import { hasBackupLimit, isDollarCap } from '../../controller/limits.js';
import { standIns, UNNAMED_MODEL, unpricedModels } from '../../controller/meter.js';
import { standInAdvice, unpricedAdvice } from '../../system/text/summary-text.js';
import { flagOf } from '../../system/text/units.js';
import type { RunObserver } from './observer.js';
import type { Run } from './run.js';

const ADD_A_BACKUP = 'set --max-time or --max-steps beside it';

/** Warns of each blind limit that another one backs up. Returns the reason to refuse the run if one has no backup. */
export function checkBlindLimits(run: Run, visibility: Visibility): string | undefined {
  const { config, session } = run.state;
  const isBackedUp = hasBackupLimit(config.limits, visibility);
  for (const name of LIMIT_NAMES) {
    const why = config.limits[name] === undefined ? undefined : blindness(run, name, visibility);
    if (why === undefined) continue;
    const problem = `${flagOf(name)} is blind on this stream: ${why}`;
    // These still work in part: a cap refuses the next run or prompt, and the idle limit errs towards stopping.
    const holdsBetweenTurns = visibility.usage === 'turn' && (name === 'max_daily_cost' || session.interactive);
    const worksInPart = name === 'max_idle' || holdsBetweenTurns;
    const remedy = visibility.remedy ? `${visibility.remedy}, or ` : '';
    if (!isBackedUp && !worksInPart) {
      return `${problem}. To run it, ${remedy}${visibility.steps === false ? 'set --max-time beside it' : ADD_A_BACKUP}.`;
    }
    run.warn(visibility.remedy ? `${problem}. To mend that, ${visibility.remedy}.` : problem, name);
  }
  return undefined;
}

/** Says so as soon as a dollar cap meets a model that it cannot price, or an agent that reports no usage. */
export function blindSpotWatcher(run: Run): RunObserver {
  const stepsWithoutUsage = 20;
  return {
    name: 'limit check',
    logged({ made }) {
      if (made === undefined) return;
      const { config, meter, decisions, session } = run.state;
      const { max_cost, max_daily_cost, max_tokens } = config.limits;
      if ((max_cost ?? max_daily_cost) !== undefined) warnOfPrices(run);
      const expectsUsage =
        (max_cost ?? max_daily_cost ?? max_tokens) !== undefined && session.visibility.usage === 'request';
      if (expectsUsage && decisions.total === stepsWithoutUsage && meter.accounts.size === 0) {
        run.warn(`no usage after ${stepsWithoutUsage} steps, so dollar and token limits are blind; ${ADD_A_BACKUP}`);
      }
    },
  };
}

function warnOfPrices(run: Run): void {
  const { meter } = run.state;
  const unpriced = unpricedModels(meter);
  if (unpriced.length > 0) run.warn(`the dollar cap is blind: ${unpricedAdvice(unpriced)}`, 'unpriced');
  for (const advice of standInAdvice(standIns(meter))) run.warn(advice);
}

function blindness(run: Run, name: LimitName, visibility: Visibility): string | undefined {
  if (name === 'max_time') return undefined;
  if (name === 'max_idle') return visibility.runningTools ? undefined : 'a long tool call looks like silence';
  if (name === 'max_quota') return visibility.quota ? undefined : "it does not show a plan's usage";
  if (name === 'max_steps' || name === 'max_tool_calls') return visibility.steps ? undefined : 'it does not show steps';
  if (visibility.usage === 'none') return 'it shows no usage';
  if (visibility.usage === 'turn') return 'it shows usage only when a turn ends';
  return isDollarCap(name) && !visibility.cost ? unpricedBeforeStart(run) : undefined;
}

/** A short name such as `haiku` may yet turn out to be a priced model, so only the user's `--model` is judged now. */
function unpricedBeforeStart({ state }: Run): string | undefined {
  const model = state.config.default_model;
  const mayReportCost = state.session.visibility.steps === 'inferred';
  if (model === undefined || model === UNNAMED_MODEL || mayReportCost || state.prices.has(model)) return undefined;
  return unpricedAdvice([model]);
}
