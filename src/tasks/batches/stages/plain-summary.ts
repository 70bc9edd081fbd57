import { redact } from '../../../system/redaction/redact.js';
import { shortId } from '../../../system/text/summary-text.js';
import { statusOf, type TaskSummary } from '../../results/task-summary.js';
import { totalSummary } from '../../results/total-summary.js';
import type { Stage } from '../batch.js';

type Ending = Pick<TaskSummary, 'result'> & Partial<TaskSummary>;

/** The summary of a stage that has ended with no model. Unless it has passed or failed, a resume goes on with it. */
export function plainSummary({ id, spec }: Stage, ending: Ending): TaskSummary {
  const isOver = ending.result === 'passed' || ending.result === 'failed';
  const nothing = { baseline: null, rung: null, branch: null, experience: null, applied: false, cached: false };
  return {
    ...totalSummary([]),
    ...{ run: id, task: id, name: spec.name, status: statusOf(ending) },
    ...{ ...nothing, attempts: [], verdicts: [], proof: [], changed_files: [] },
    savings: { estimate: true, top_rung: '', top_rung_usd: 0, method: null, overhead_usd: 0, net_usd: 0 },
    resume_command: isOver ? undefined : `aac run --resume ${shortId(spec.batch ?? id)}`,
    ...ending,
    detail: ending.detail && redact(ending.detail),
  };
}
