import type { LogEvent } from '../../../controller/log.js';
import { explainRun } from '../../../history/reports/explain.js';
import type { Database } from '../../../store/database.js';
import { eventsOf, type StoredRun } from '../../../store/run-queries.js';
import { stopText } from '../../../system/text/summary-text.js';
import { formatDuration } from '../../../system/text/units.js';
import type { Happening, Moment, RemarkMoment, ToolMoment } from '../api.js';

type Add = <Kind extends Happening>(ts: number, happening: Kind) => Kind;

/** What the agent did and what aac decided, in the order of the log, through a run and those that resumed it. */
export function timelineOf(db: Database, sittings: readonly StoredRun[]): Moment[] {
  const moments: Moment[] = [];
  const add: Add = (ts, happening) => {
    const moment = { ...happening, index: moments.length, ts };
    moments.push(moment);
    return moment;
  };
  for (const [index, run] of sittings.entries()) {
    const pauseMs = run.started_at - (sittings[index - 1]?.seen_at ?? Number.NaN);
    if (index > 0) add(run.started_at, { kind: 'resumed', text: `after ${formatDuration(Math.max(0, pauseMs))}` });
    addMoments(db, run, add, index > 0);
  }
  return moments;
}

/** A result is joined to its call. A stop shows once, however often the agent then asks. */
function addMoments(db: Database, run: StoredRun, add: Add, isResume: boolean): void {
  const decisions = new Map(explainRun(db, run).map((decision) => [decision.event, decision]));
  const unanswered = new Map<string, ToolMoment>();
  const stop = run.summary?.stop;
  let [seq, hasStopped] = [0, false];
  for (const event of eventsOf(db, run)) {
    const decision = decisions.get(++seq);
    if (event.type === 'tool') {
      unanswered.set(
        callKey(event),
        add<ToolMoment>(event.ts, { kind: 'tool', name: event.name, input: event.preview }),
      );
    } else if (event.type === 'tool_result') {
      const call = unanswered.get(callKey(event));
      if (call) call.result = { ok: event.ok, denied: event.denied, output: event.preview };
      unanswered.delete(callKey(event));
    } else {
      // The end of a task, or of a stopped run, says nothing that its verdicts or its stop have not.
      const isRepeat = event.type === 'end' ? hasStopped || run.bridge === 'task' : event.type === 'goal' && isResume;
      const remark = isRepeat ? undefined : remarkOn(event);
      if (remark?.text) add(event.ts, remark);
    }
    if (decision === undefined || (hasStopped && decision.enforced)) continue;
    add(decision.ts, { kind: 'decision', decision, stop: decision.enforced && stop && stopText(stop) });
    hasStopped ||= decision.enforced === true;
  }
}

function callKey({ conversation, id }: { conversation?: string; id?: string | number }): string {
  return JSON.stringify([conversation, id]);
}

function remarkOn(event: LogEvent): RemarkMoment | undefined {
  switch (event.type) {
    case 'goal':
    case 'message':
      return { kind: event.type, text: event.text };
    case 'outcome':
      if (event.ok) return { kind: 'passed', text: event.detail ?? 'The work passed' };
      return { kind: 'failed', text: event.detail ?? (event.transient ? 'The provider failed' : 'The work failed') };
    case 'end':
      return event.ok === false ? { kind: 'failed', text: event.error ?? 'The turn failed' } : undefined;
    case 'finding':
      return { kind: 'finding', text: event.message };
    case 'gap':
      return { kind: 'gap', text: event.reason };
    default:
      return undefined;
  }
}
