import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Environment } from '../../protocol/bridge.js';
import { preview } from '../supervisor/loop/digest.js';
import { recoverSpend, salvageWork } from './attempts/recover.js';
import { unfinishedBatches } from './batches/unfinished.js';
import { claimTask, holderOf, readTaskFile, storedIds, taskFolder, writeTaskFile } from './saved/task-folder.js';
import type { TaskState } from './state.js';
import { removePath } from './workspaces/files/disk.js';
import { upgradeBase } from './workspaces/first-release.js';
import { WorktreeSite, worktreeNames } from './workspaces/worktrees/worktree-site.js';

/** A task, or a batch, that is not over. */
export interface Unfinished {
  task: string;
  batch: string | null;
  status: TaskState['status'];
  started_at: number;
  project: string;
  goal: string;
  worktrees: string[];
}

/** Oldest first. */
export function listUnfinished(home: string): Unfinished[] {
  const states = storedIds(home).flatMap((id) => readTaskFile<TaskState>(home, id, 'state') ?? []);
  return states
    .map(
      ({ id, spec, base, status, started_at }): Unfinished => ({
        task: id,
        batch: spec.batch ?? null,
        status: holderOf(home, id) ? ('running' as const) : status === 'running' ? ('interrupted' as const) : status,
        started_at,
        project: base.root,
        goal: preview(spec.goal),
        worktrees: worktreeNames(taskFolder(home, id)).map((name) =>
          join(taskFolder(home, id), 'worktrees', name, basename(base.root)),
        ),
      }),
    )
    .concat(unfinishedBatches(home))
    .sort((a, b) => a.started_at - b.started_at);
}

/** Removes a dead task's worktrees. The work in them is committed first, so it can still be resumed, unless `forget`. */
export async function cleanTask(
  home: string,
  env: Environment,
  id: string,
  { forget, warn }: { forget: boolean; warn(message: string): void },
): Promise<void> {
  const release = claimTask(home, id);
  try {
    const state = readTaskFile<TaskState>(home, id, 'state');
    const folder = taskFolder(home, id);
    if (state && !state.base.inPlace && existsSync(state.base.gitFolder)) {
      recoverSpend(home, state);
      state.base = await upgradeBase(state, folder, env);
      const options = { task: id, base: state.base, home, folder, env, warn, say: warn };
      const site = new WorktreeSite({ ...options, carried: [], spareBytes: 0 });
      if (!forget) {
        await salvageWork(site, state);
        writeTaskFile(home, id, 'state', state);
      }
      await site.close(forget);
    }
    await removePath(folder, 'worktrees');
    const batch = state?.spec.batch;
    const owners =
      batch !== undefined && existsSync(taskFolder(home, batch)) && !holderOf(home, batch) ? [id, batch] : [id];
    if (forget) for (const owner of owners) await removePath(taskFolder(home, owner));
  } finally {
    release();
  }
}
