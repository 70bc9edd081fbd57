import { toTokens } from '../../../protocol/tokens.js';
import type { Database } from '../../store/database.js';
import type { ReadOptions } from './reading.js';

/** How far apart a harness's log and a live run may date the same request. */
const SLACK_MS = 5000;

/** Finds the request that a live run recorded at about the same time with the same counts. */
export function liveConversationFinder(db: Database): ReadOptions['liveConversation'] {
  const find = db
    .prepare<[object], string>(`
      SELECT usage.conversation FROM runs CROSS JOIN usage ON usage.run = runs.key
      WHERE bridge = @harness AND runs.source != 'import' AND started_at <= @ts + ${SLACK_MS}
        AND usage.source != 'import' AND abs(ts - @ts) <= ${SLACK_MS}
        AND input = @input AND cache_read = @cache_read AND @output IN (output, output - reasoning)
      ORDER BY abs(ts - @ts) LIMIT 1`)
    .pluck();
  return (harness, request) => find.get({ ...toTokens(request), harness, ts: request.ts ?? 0 });
}
