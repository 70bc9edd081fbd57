import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { preview } from '../../supervisor/loop/digest.js';
import { taskFolder } from '../saved/task-folder.js';
import type { TaskSpec } from '../spec.js';
import type { Surroundings } from '../task.js';
import { SNAPSHOTS } from '../workspaces/base.js';
import { removePath } from '../workspaces/files/disk.js';
import { type Batch, isBatchOver, isGraph } from './batch.js';
import { type BatchSummary, batchExitCode, summariseBatch } from './batch-summary.js';
import { deliverWorkflow } from './deliver-workflow.js';
import { Engine } from './engine.js';
import { upgradeRow } from './rows.js';
import { graphRows } from './stage-words.js';
import { settleStages } from './stages/settle.js';

const RECORDS = 'stages';

/** Works through the stages that are not over, `jobs` at a time, from one base and under one budget. */
export async function runBatch(
  around: Surroundings,
  batch: Batch,
): Promise<{ summary: BatchSummary; exitCode: number }> {
  const summary = batch.ending && isBatchOver(batch) ? batch.ending : await goOn(around, batch);
  const upgraded = { ...summary, tasks: summary.tasks.map(upgradeRow) };
  return { summary: upgraded, exitCode: batchExitCode(upgraded) };
}

async function goOn(around: Surroundings, batch: Batch): Promise<BatchSummary> {
  const folder = taskFolder(around.context.home, batch.id);
  mkdirSync(join(folder, RECORDS), { recursive: true, mode: 0o700 });
  batch.ending = undefined;
  const engine = new Engine(around, batch);
  engine.save();
  if (isGraph(batch)) around.progress.board.setStages((live) => graphRows(engine.rows(live)));

  const root = { name: '', commit: batch.base.commit, tips: [], commands: [], protect: [], notes: [] };
  const own = batch.tasks.filter(({ added }) => added === undefined);
  const passed = await settleStages(engine, own, root);
  if (batch.workflow && passed.size === own.length) await deliverWorkflow(engine, batch.workflow, passed, root);

  const { fatal, refusedBy, progress } = engine;
  const stop = fatal?.stop ?? refusedBy ?? [...progress.summaries.values()].find((each) => each.stop)?.stop;
  batch.elapsedMs = around.budget.elapsedMs;
  const ending = summariseBatch(batch, progress, { stop, wasInterrupted: around.interrupted.aborted });
  batch.ending = ending;
  if (isBatchOver(batch)) {
    batch.tasks = batch.tasks.map((stage) => ({ ...stage, spec: withoutSecrets(stage.spec) }));
    batch.shared &&= withoutSecrets(batch.shared);
    if (batch.workflow?.result) batch.workflow.result.answer = undefined;
  }
  engine.save();
  if (isBatchOver(batch)) for (const name of [SNAPSHOTS, RECORDS]) await removePath(folder, name);
  return ending;
}

/** Nothing will run again, so only what the table shows is kept. */
function withoutSecrets(spec: TaskSpec): TaskSpec {
  const checks = { ...spec.checks, commands: [], setup: undefined, measure: undefined };
  return { ...spec, goal: preview(spec.goal), briefing: undefined, ladder: [], checks };
}
