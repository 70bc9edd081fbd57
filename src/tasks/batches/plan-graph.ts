import type { RunContext } from '../../runs/context.js';
import { redact } from '../../system/redaction/redact.js';
import { plainLine } from '../../system/text/plain-text.js';
import { formatTable } from '../../system/text/table.js';
import { plural } from '../../system/text/units.js';
import { branchingOf } from '../../view/stage-rows.js';
import { type Plan, planTask } from '../plan.js';
import { estimateText, listed, workspaceFacts } from '../results/plan-text.js';
import type { TaskSpec } from '../spec.js';
import { nameOf, type Stage } from './batch.js';
import { withDepths } from './graph.js';
import { type BatchRow, kindOfStage } from './rows.js';

export interface PlannedStage extends Pick<BatchRow, 'name' | 'kind' | 'goal'> {
  needs: string[];
  approve: boolean;
  rounds?: number;
  split?: boolean;
  rungs: string[];
  checks: string[];
  expected_usd: number | null;
}

export interface GraphPlan extends Pick<Plan, 'carried' | 'left_behind' | 'expected_usd'> {
  stages: PlannedStage[];
}

/** What a graph would do. A stage that is split is taken to cost one plan and one plain task. */
export async function planGraph(context: RunContext, stages: readonly Stage[]): Promise<GraphPlan> {
  const plans = new Map<string, Plan>();
  const costOf = async (spec: TaskSpec): Promise<number | null> => {
    const key = JSON.stringify([spec.ladder, spec.bestOf]);
    const plan = plans.get(key) ?? (await planTask(context, spec));
    plans.set(key, plan);
    return plan.expected_usd;
  };
  const planned: PlannedStage[] = [];
  for (const stage of stages) {
    const { spec, needs = [], approve = false, rounds, split } = stage;
    const once = stage.isCommand ? 0 : await costOf(spec);
    const planning = split ? await costOf({ ...spec, ladder: spec.ladder.slice(-1), bestOf: 1 }) : 0;
    planned.push({
      ...{ name: nameOf(stage), kind: kindOfStage(stage), goal: redact(spec.goal) },
      ...{ needs, approve, rounds: rounds?.count, split },
      rungs: spec.ladder.map(({ id }) => id),
      checks: spec.checks.commands.map(redact),
      expected_usd: sumOf([planning, ...Array<number | null>(rounds?.count ?? 1).fill(once)]),
    });
  }
  const [{ carried = [], left_behind = [] } = {}] = plans.values();
  return {
    stages: planned,
    expected_usd: sumOf(planned.map(({ expected_usd }) => expected_usd)),
    carried,
    left_behind,
  };
}

export function graphPlanText(plan: GraphPlan): string {
  const rows = withDepths(plan.stages);
  const table = formatTable<(typeof rows)[number]>(
    [
      { title: 'STAGE', cell: ({ name, depth }) => branchingOf(depth) + name },
      { title: 'NEEDS', cell: ({ needs }) => needs.join(', '), maxWidth: 40 },
      { title: 'KIND', cell: kindWords },
      { title: 'LADDER', cell: ({ rungs }) => rungs.join(', ') },
      {
        title: 'COST',
        cell: ({ expected_usd, kind }) => (kind === 'run' ? 'none' : estimateText(expected_usd)),
        align: 'right',
      },
    ],
    rows,
  );
  const work = rows.map(
    ({ name, goal, checks }) => `${name}: ${goal}${checks.length > 0 ? ` (checks: ${listed(checks)})` : ''}`,
  );
  const facts = [totalCostText(plan.expected_usd, rows.length), ...workspaceFacts(plan)];
  return [table, ...[work, facts].map((lines) => lines.map(plainLine).join('\n'))].join('\n\n');
}

export function totalCostText(usd: number | null, count: number): string {
  return `Expected total cost of ${plural(count, 'stage')}: ${estimateText(usd)}${usd === null ? '' : ' (an estimate)'}`;
}

/** Unknown if any is. */
export function sumOf(costs: readonly (number | null)[]): number | null {
  return costs.reduce<number | null>((sum, usd) => (sum === null || usd === null ? null : sum + usd), 0);
}

function kindWords({ kind, approve, rounds, split }: PlannedStage): string {
  const work = rounds ? plural(rounds, 'round') : split ? 'split' : kind;
  return !approve ? work : kind === 'run' ? 'approval, run' : `${work}, approval`;
}
