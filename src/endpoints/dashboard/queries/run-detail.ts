import type { Database } from '../../../store/database.js';
import { sittingsOf } from '../../../store/run-family.js';
import { findRun, type StoredRun } from '../../../store/run-queries.js';
import { attemptsOf, taskOfRun } from '../../../store/task-records/queries.js';
import type { AttemptRecord } from '../../../store/task-records/records.js';
import { stopText, summaryNotes } from '../../../system/text/summary-text.js';
import type { Cost, Moment, RunDetail } from '../api.js';
import { runLine, UNKNOWN_COST } from './run-line.js';
import { runWaste } from './run-waste.js';
import { timelineOf } from './timeline.js';

const PAGE = 250;

/** Explaining a long run takes seconds, and its page asks again whenever the store changes. */
let lastEnded: { version: string; moments: Moment[] } | undefined;

/** With the page of its timeline that starts at `from`, or else the last. */
export function runDetail(db: Database, { name, from }: { name: string; from?: number }): RunDetail {
  const run = findRun(db, name);
  const task = taskOfRun(db, run.id);
  const attempts = task ? attemptsOf(db, task.id) : [];
  const summary = run.bridge === 'task' ? null : run.summary;
  const moments = momentsOf(db, run);
  const line = runLine(db, run);
  return {
    line,
    summary,
    notes: [...(summary ? summaryNotes(summary) : line.stop ? [stopText(line.stop)] : []), ...whyNoTimeline(run)],
    waste: runWaste(db, run),
    task: task && { ...task, attempts: attempts.map((attempt) => ({ ...attempt, cost: costOfAttempt(db, attempt) })) },
    timeline: {
      moments: from === undefined ? moments.slice(-PAGE) : moments.slice(from, from + PAGE),
      total: moments.length,
      page: PAGE,
    },
  };
}

function momentsOf(db: Database, run: StoredRun): Moment[] {
  const sittings = sittingsOf(db, run);
  if (sittings.some(({ status }) => status === 'running')) return timelineOf(db, sittings);
  const version = sittings.map(({ id, seen_at, pruned }) => `${id} ${seen_at} ${pruned}`).join();
  if (lastEnded?.version !== version) lastEnded = { version, moments: timelineOf(db, sittings) };
  return lastEnded.moments;
}

/** Only the run's summary says whether the dollars were reported or estimated. */
function costOfAttempt(db: Database, { run, usd }: AttemptRecord): Cost {
  if (run === null) return usd === null ? UNKNOWN_COST : { usd, basis: 'reported' };
  const isStored = db.prepare('SELECT 1 FROM runs WHERE id = ?').get(run) !== undefined;
  const cost = isStored ? findRun(db, run).summary?.cost : undefined;
  return cost ?? (usd === null ? UNKNOWN_COST : { usd, basis: 'estimated' });
}

function whyNoTimeline({ source, pruned }: StoredRun): string[] {
  if (source === 'import') return ['imported from a log, so it has totals but no timeline'];
  return pruned ? ['its timeline was pruned; its totals are kept'] : [];
}
