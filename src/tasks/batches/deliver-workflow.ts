import { commitMessage } from '../attempts/judge.js';
import { applyResult, isWanted } from '../deliver.js';
import { writeTaskFile } from '../saved/task-folder.js';
import { gitAt } from '../workspaces/base.js';
import { dropBranch } from '../workspaces/branch.js';
import { changedFiles } from '../workspaces/changes.js';
import { Snapshots } from '../workspaces/snapshots.js';
import type { Workflow, WorkflowResult } from './batch.js';
import type { Engine } from './engine.js';
import type { Handover } from './stage-record.js';
import { joinResults } from './stages/join.js';

/** Merges the results that no stage builds on, and brings them into the user's files as a single task's. */
export async function deliverWorkflow(
  engine: Engine,
  workflow: Workflow,
  passed: ReadonlyMap<string, Handover>,
  root: Handover,
): Promise<void> {
  const { batch, around } = engine;
  const spec = batch.shared;
  if (spec === undefined || workflow.result || around.interrupted.aborted) return;
  const needed = new Set(batch.tasks.flatMap(({ needs = [], added }) => (added ? [] : needs)));
  const { merged } = await joinResults(
    engine,
    [...passed.values()].filter(({ name }) => !needed.has(name)),
  );
  if (merged === undefined) return;

  workflow.result = await engine.atSite(
    { id: batch.id, spec: { ...spec, name: workflow.name } },
    root,
    async (site) => {
      const snapshots = new Snapshots(batch.base, around.context.env);
      const commit = await snapshots.commit(
        root.commit,
        await snapshots.filesOf(merged.commit),
        commitMessage({ spec }),
      );
      const changed_files = (await changedFiles(site.git, root.commit, commit)).map(({ path }) => path);
      const result: WorkflowResult = { commit, changed_files, applied: false, answer: merged.answer };
      if (changed_files.length === 0) return result;
      const warn = (text: string): void => around.progress.board.note(`warning: ${text}`);
      result.applied = (await isWanted(spec.delivery, around, site, commit)) && (await applyResult(site, commit, warn));
      return result.applied ? result : { ...result, ...(await site.keep(commit)) };
    },
  );
  engine.save();
  await dropStageBranches(engine);
}

/** The result holds their work now. A failed stage's branch stays, and so does any that the user has moved. */
async function dropStageBranches(engine: Engine): Promise<void> {
  const { home, env } = engine.around.context;
  const git = gitAt(engine.batch.base, env);
  for (const stage of engine.batch.tasks) {
    const summary = engine.progress.summaries.get(stage.id);
    const [tip] = engine.handoverOf(stage)?.tips ?? [];
    if (!summary?.branch || tip === undefined || !(await dropBranch(git, summary.branch, tip))) continue;
    Object.assign(summary, { branch: null, take_command: undefined, rests_on: undefined, patch: undefined });
    writeTaskFile(home, stage.id, 'result', summary);
  }
}
