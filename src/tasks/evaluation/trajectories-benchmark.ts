import type { RunContext } from '../../runs/context.js';
import { scriptedRun } from '../../runs/scripted-run.js';
import { sum } from '../learning/statistics.js';
import { plainRuleStop } from './plain-rule.js';
import type { Trajectory } from './read-trajectories.js';

/** The steps, from 1, at which a rule first objects and at which it stops the run. */
interface Reaction {
  caught_at?: number;
  stopped_at?: number;
}

export interface RuleScore {
  failed_caught: number;
  failed_stopped: number;
  /** The steps of failed runs that come after a stop. */
  steps_saved: number;
  solved_nudged: number;
  solved_stopped: number;
}

export interface TrajectoriesReport {
  policy: string;
  runs: number;
  solved: number;
  failed_steps: number;
  rules: RuleScore;
  plain_rule: RuleScore;
  /** Runs that the plain rule catches and the controller does not. */
  missed: number;
  overhead_ms_per_step: number;
  flagged: (Pick<Trajectory, 'line' | 'source' | 'task_id' | 'resolved'> & {
    steps: number;
    rules: Reaction;
    plain_rule: Reaction;
  })[];
}

export function benchmarkTrajectories(context: RunContext, runs: readonly Trajectory[]): TrajectoriesReport {
  const began = performance.now();
  const reactions = runs.map((run) => reactionTo(context, run));
  const overheadMs = performance.now() - began;
  const all = runs.map(({ steps, ...run }, place) => {
    const stop = plainRuleStop(steps);
    return {
      ...run,
      steps: steps.length,
      rules: reactions[place] ?? {},
      plain_rule: { caught_at: stop, stopped_at: stop },
    };
  });
  const [solved, failed] = [all.filter((run) => run.resolved), all.filter((run) => !run.resolved)];
  const scoreOf = (rule: 'rules' | 'plain_rule'): RuleScore => ({
    failed_caught: failed.filter((run) => run[rule].caught_at).length,
    failed_stopped: failed.filter((run) => run[rule].stopped_at).length,
    steps_saved: sum(failed.map((run) => run.steps - (run[rule].stopped_at ?? run.steps))),
    solved_nudged: solved.filter((run) => run[rule].caught_at).length,
    solved_stopped: solved.filter((run) => run[rule].stopped_at).length,
  });
  return {
    policy: context.policy.name,
    runs: all.length,
    solved: solved.length,
    failed_steps: sum(failed.map(({ steps }) => steps)),
    rules: scoreOf('rules'),
    plain_rule: scoreOf('plain_rule'),
    missed: all.filter((run) => run.plain_rule.caught_at && !run.rules.caught_at).length,
    overhead_ms_per_step: overheadMs / Math.max(1, sum(all.map(({ steps }) => steps))),
    flagged: all.filter((run) => run.rules.caught_at ?? run.plain_rule.caught_at),
  };
}

/** The strictest case: no time passes, there is no model to escalate to, and the recorded agent ignores every nudge. */
function reactionTo(context: RunContext, { steps }: Trajectory): Reaction {
  const config = { ...context.config, ladder: [], models: [], limits: {}, enforce_stop: true };
  const run = scriptedRun(context, { config }, { levers: ['nudge', 'stop'], visibility: { usage: 'none' } });
  let caught_at: number | undefined;
  for (const [id, { tool, input, output, failed }] of steps.entries()) {
    run.report({ type: 'tool', id, name: tool, input });
    run.report({ type: 'tool_result', id, output, ok: failed === undefined ? undefined : !failed });
    const action = run.report({ type: 'decide' })?.decision.action;
    if (action === 'NUDGE' || action === 'STOP') caught_at ??= id + 1;
    if (action === 'STOP') return { caught_at, stopped_at: id + 1 };
  }
  return { caught_at };
}
