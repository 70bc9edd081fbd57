import { toTokens, totalTokens } from '../../../../protocol/tokens.js';
import { addCosts } from '../../../history/reports/add-reports.js';
import type { Database } from '../../../store/database.js';
import { descendantsOf, isAttempt, type StoredRun } from '../../../store/run-queries.js';
import { listTasks, proofOf } from '../../../store/task-records/queries.js';
import type { Cost, RunLine } from '../api.js';

export const UNKNOWN_COST: Cost = { usd: null, basis: 'unknown' };

export function runLine(db: Database, run: StoredRun): RunLine {
  const line: RunLine = {
    run: run.id,
    title: run.source === 'trial' ? `Trial: ${run.goal ?? run.command}` : (run.goal ?? run.command),
    project: run.project,
    agent: run.bridge,
    source: run.source,
    status: run.status,
    ...stopOf(run),
    exit_code: run.summary?.exit_code ?? null,
    started_at: run.started_at,
    duration_ms: durationOf(run),
    ...workOf([run]),
    cost: run.summary?.cost ?? UNKNOWN_COST,
  };
  const [task] = run.source === 'task' ? listTasks(db, { task: run.id }) : [];
  if (task === undefined) return line;

  const family = descendantsOf(db, run);
  const attempts = family.filter(isAttempt);
  const isLive = [run, ...family].some(({ status }) => status === 'running');
  const resumed = family.filter(({ bridge }) => bridge === 'task').sort((a, b) => a.started_at - b.started_at);
  return {
    ...line,
    ...stopOf(resumed.at(-1) ?? run),
    duration_ms: resumed.reduce((sum, part) => sum + durationOf(part), line.duration_ms),
    title: task.goal,
    status: task.status === 'running' && !isLive ? 'interrupted' : task.status,
    proof: task.status === 'verified' ? proofOf(db, task.id) : undefined,
    ...workOf(attempts),
    cost: addCosts(attempts.map(({ summary }) => summary?.cost ?? UNKNOWN_COST)),
  };
}

function stopOf({ summary }: StoredRun): Pick<RunLine, 'stop_reason' | 'stop'> {
  return { stop_reason: summary?.stop_reason ?? null, stop: summary?.stop };
}

function durationOf({ started_at, seen_at, ended_at }: StoredRun): number {
  return Math.max(0, (ended_at ?? seen_at) - started_at);
}

function workOf(runs: readonly StoredRun[]): Pick<RunLine, 'steps' | 'tokens' | 'models'> {
  const summaries = runs.flatMap(({ summary }) => summary ?? []);
  const models = [...new Set(summaries.flatMap((summary) => summary.models))];
  const total = summaries.reduce((sum, { tokens }) => sum + totalTokens(toTokens(tokens)), 0);
  const complete = runs.every(({ summary }) => summary?.tokens.complete);
  return {
    steps: summaries.reduce((sum, { steps }) => sum + steps, 0),
    tokens: runs.length > 0 && models.length === 0 ? null : { total, complete },
    models,
  };
}
