import type { MadeDecision } from '../../controller/advance.js';
import { formatUsd } from '../../system/text/units.js';
import { countReviews } from '../attempts/review.js';
import { type Round, runRound } from '../attempts/round.js';
import type { Attempt } from '../state.js';
import type { Conclusion, Task } from '../task.js';
import { concludeAfter, haltedConclusion, passed } from './conclusions.js';
import { nextStep } from './next-step.js';
import { sameOldFailures } from './old-failures.js';
import { isWorthRepair } from './repair.js';
import { askForNext, giveReceipt, reportVerdict } from './task-controller.js';

interface Position {
  round: Round;
  best: Attempt;
  mayRepair: boolean;
}

/** Asks the controller what to do next, does it, and tells it the verdict, until the task has an end. */
export async function climbLadder(task: Task, first?: MadeDecision): Promise<Conclusion> {
  const { run, state } = task;
  const { bestOf, maxAttempts = Number.POSITIVE_INFINITY } = state.spec;
  const tried = new Set<string>();
  let started = 0;
  let position: Position | undefined;
  for (let made = first; ; made = undefined) {
    const hasMoreToTry =
      position === undefined ||
      position.mayRepair ||
      position.best.verdict !== 'FAIL' ||
      tried.size < state.spec.ladder.length;
    const halted = hasMoreToTry ? haltedConclusion(task) : undefined;
    if (halted) return halted;
    made ??= askForNext(run, position === undefined);
    const round = nextRound(task, made, position, tried);
    const isNew = round !== undefined && round.retries === 0;
    const attemptsLeft = maxAttempts - started - countReviews(state);
    if (round === undefined || (isNew && attemptsLeft <= 0)) {
      giveReceipt(
        run,
        made,
        made.decision.action === 'STOP' ? undefined : round ? 'no attempt is left' : 'the ladder is used up',
      );
      const stop = { reason: 'policy', detail: `--max-attempts ${maxAttempts} is reached` } as const;
      return round ? { status: 'stopped', stop } : endOfLadder(task, made, position, tried);
    }
    giveReceipt(run, made);
    const remark = tried.has(round.rung.id) ? undefined : sameOldFailures(state);
    if (remark) task.say(remark);
    tried.add(round.rung.id);
    if (isNew) round.width = round.after ? 1 : Math.min(bestOf, attemptsLeft);
    if (isNew) started += round.width;

    const best = await runRound(task, round);
    const end = best.verdict === 'PASS' ? passed(task, best) : concludeAfter(task, best);
    position = { round, best, mayRepair: best.verdict === 'FAIL' && isWorthRepair(state, best) };
    if (end === undefined || end.winner) reportVerdict(run, best, position.mayRepair);
    if (end) return end;
  }
}

function nextRound(
  task: Task,
  made: MadeDecision,
  at: Position | undefined,
  tried: ReadonlySet<string>,
): Round | undefined {
  const retries = at?.best.cause === 'provider' ? at.round.retries : undefined;
  const step = nextStep(made, { tried, mayRepair: at?.mayRepair, retries });
  if (step?.kind === 'start') {
    const rung = task.state.spec.ladder.find(({ id }) => id === step.rung);
    return rung && { rung, repairs: 0, retries: 0, width: 1 };
  }
  if (step === undefined || at === undefined) return undefined;
  return step.kind === 'repair'
    ? { ...at.round, repairs: at.round.repairs + 1, retries: 0, after: at.best }
    : { ...at.round, retries: at.round.retries + 1 };
}

function endOfLadder(
  task: Task,
  { input }: MadeDecision,
  at: Position | undefined,
  tried: ReadonlySet<string>,
): Conclusion {
  if (at?.best.verdict === 'INCONCLUSIVE')
    return { status: 'gave_up', detail: `${at.best.rung}: ${at.best.trouble?.detail}` };
  const usdLeft = input?.situation.usd_left ?? Number.POSITIVE_INFINITY;
  const tooDear = input?.candidates.find(
    ({ resource = '', next_usd = 0 }) => !tried.has(resource) && next_usd > usdLeft,
  );
  if (tooDear === undefined) return { status: 'exhausted', detail: sameOldFailures(task.state) };
  const { max_cost } = task.budget.limits;
  const reason = max_cost === undefined ? 'max_daily_cost' : 'max_cost';
  const left = `${formatUsd(usdLeft)} left${max_cost === undefined ? '' : ` of ${formatUsd(max_cost)}`}`;
  return {
    status: 'stopped',
    stop: { reason, detail: `the ${left} cannot pay for ${tooDear.resource}` },
  };
}
