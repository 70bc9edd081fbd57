import type { EventOf } from '../../../protocol/events.js';
import { toTokens } from '../../../protocol/tokens.js';
import type { Database } from '../../store/database.js';

/** How far apart a harness's log and a live run may date the same moment. */
const SLACK_MS = 5000;

/** What the runs that aac recorded know of a log's sessions, where no ID joins the two. */
export interface LiveRuns {
  /** That of the request which a run recorded at about the same time with the same counts. */
  conversationOf(harness: string, request: EventOf<'usage'>): string | undefined;
  wasRecording(harness: string, conversation: string, ts: number): boolean;
}

export function liveRunsIn(db: Database): LiveRuns {
  const begun = `bridge = @harness AND runs.source != 'import' AND started_at <= @ts + ${SLACK_MS}`;
  const sameRequest = db
    .prepare<[object], string>(`
      SELECT usage.conversation FROM runs CROSS JOIN usage ON usage.run = runs.key
      WHERE ${begun} AND usage.source != 'import' AND abs(ts - @ts) <= ${SLACK_MS}
        AND input = @input AND cache_read = @cache_read AND @output IN (output, output - reasoning)
      ORDER BY abs(ts - @ts) LIMIT 1`)
    .pluck();
  const underWay = db.prepare(`
    SELECT 1 FROM runs
    WHERE conversation = @conversation AND ${begun} AND @ts <= coalesce(ended_at, seen_at) + ${SLACK_MS}`);
  return {
    conversationOf: (harness, request) => sameRequest.get({ ...toTokens(request), harness, ts: request.ts ?? 0 }),
    wasRecording: (harness, conversation, ts) => underWay.get({ harness, conversation, ts }) !== undefined,
  };
}
