import type { Database } from '../../../store/database.js';
import { type Batch, findBatch } from '../../../tasks/batches/batch.js';
import { storedSummary } from '../../../tasks/batches/batch-summary.js';
import { nextSteps } from '../../../tasks/batches/batch-text.js';
import { withDepths } from '../../../tasks/batches/graph.js';
import { needsWords, proofWords, resultWords } from '../../../tasks/batches/stage-words.js';
import type { BatchDetail, RunDetail } from '../api.js';
import { runDetail } from './run-detail.js';

/** A batch prints its ID as a run does, so one address opens either. */
export function batchOrRun(
  db: Database,
  asked: { home: string; name: string; from?: number },
): BatchDetail | RunDetail {
  const batch = findBatch(asked.home, asked.name);
  return batch ? batchDetail(db, asked.home, batch) : runDetail(db, asked);
}

function batchDetail(db: Database, home: string, batch: Batch): BatchDetail {
  const summary = storedSummary(home, batch);
  const isStored = db.prepare('SELECT 1 FROM runs WHERE id = ?');
  const rows = summary.tasks.map((row, index) => ({ ...row, id: batch.tasks[index]?.id }));
  const stages = withDepths(rows).map((row) => ({
    ...{ name: row.name, goal: row.goal, state: row.state, depth: row.depth, needs: row.needs ?? [] },
    ...{ result: resultWords(row), proof: proofWords(row), after: needsWords(row), cost: row.cost },
    ...{ branch: row.summary?.branch ?? undefined, words: row.summary?.detail ?? row.summary?.last_words },
    run: row.id && isStored.get(row.id) ? row.id : undefined,
  }));
  const { goal, workflow, status, stop_reason, cost, duration_ms } = summary;
  return {
    ...{ batch: batch.id, project: batch.base.root, goal, workflow, stop_reason, cost, duration_ms },
    status: status === 'stopped' && stop_reason === null ? 'waiting' : status,
    cap_usd: batch.tasks[0]?.spec.limits.max_cost,
    stages,
    notes: nextSteps(summary),
  };
}
