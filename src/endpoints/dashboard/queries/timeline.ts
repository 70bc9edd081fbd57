import type { LogEvent } from '../../../controller/log.js';
import { explainRun } from '../../../history/reports/explain.js';
import type { Database } from '../../../store/database.js';
import { eventsOf, type StoredRun } from '../../../store/run-queries.js';
import { stopText } from '../../../system/text/summary-text.js';
import type { Happening, Moment, RemarkMoment, ToolMoment } from '../api.js';

/** What the agent did and what aac decided, in the order of the log. A result is joined to its call. */
export function timelineOf(db: Database, run: StoredRun): Moment[] {
  const decisions = new Map(explainRun(db, run).map((decision) => [decision.event, decision]));
  const unanswered = new Map<string, ToolMoment>();
  const moments: Moment[] = [];
  const add = <Kind extends Happening>(ts: number, happening: Kind): Kind => {
    const moment = { ...happening, index: moments.length, ts };
    moments.push(moment);
    return moment;
  };
  let seq = 0;
  for (const event of eventsOf(db, run)) {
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
      const remark = remarkOn(event);
      if (remark?.text) add(event.ts, remark);
    }
    const decision = decisions.get(++seq);
    if (decision) add(decision.ts, { kind: 'decision', decision });
  }
  return moments;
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
    case 'halt':
      return { kind: 'failed', text: stopText(event.stop) };
    case 'finding':
      return { kind: 'finding', text: event.message };
    case 'gap':
      return { kind: 'gap', text: event.reason };
    default:
      return undefined;
  }
}
