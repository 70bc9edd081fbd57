import type { RunContext } from '../../../runs/context.js';
import { type Batch, isGraph } from '../../../tasks/batches/batch.js';
import { graphPlanText, planGraph, sumOf, totalCostText } from '../../../tasks/batches/plan-graph.js';
import { planTask } from '../../../tasks/plan.js';
import { planText } from '../../../tasks/results/plan-text.js';
import type { TaskSpec } from '../../../tasks/spec.js';
import { print, printJson } from '../../output.js';

export async function printTaskPlan(context: RunContext, spec: TaskSpec, asJson: boolean): Promise<undefined> {
  const plan = await planTask(context, spec);
  return asJson ? printJson(plan) : print(planText(plan));
}

/** A plain list gets one plan for each task, and a graph is drawn. */
export async function printBatchPlan(
  context: RunContext,
  batch: Pick<Batch, 'workflow' | 'tasks'>,
  asJson: boolean,
): Promise<undefined> {
  if (isGraph(batch)) {
    const plan = await planGraph(context, batch.tasks);
    return asJson ? printJson(plan) : print(graphPlanText(plan));
  }
  const costs: (number | null)[] = [];
  for (const { spec } of batch.tasks) {
    const plan = await planTask(context, spec);
    costs.push(plan.expected_usd);
    if (asJson) printJson(plan);
    else print(`${planText(plan)}\n`);
  }
  return asJson ? undefined : print(totalCostText(sumOf(costs), costs.length));
}
