import type { Host } from '../../../protocol/bridge.js';
import { asObject, asString, asTime } from '../../../protocol/json.js';
import { GrowingFile } from '../../kit/growing-file.js';
import { readFailure } from '../failures.js';
import { PlanUsage } from '../quota.js';
import type { HookedThread } from './hooked-thread.js';

/**
 * Under `exec`, only a thread's log has exit codes by call ID, the plan's usage and a sub-agent's parent. Gives the
 * function that reads what is new in it.
 */
export function followLog(path: string, thread: HookedThread, host: Host, from: 'start' | 'end'): () => void {
  const file = new GrowingFile(path);
  if (from === 'end') file.skipToEnd();
  const plan = new PlanUsage((event) => {
    thread.hasNews = true;
    host.emit(event);
  });
  return () => {
    for (const line of file.read()) {
      const payload = asObject(line.payload) ?? {};
      thread.readResult(payload);
      if (payload.type === 'token_count') plan.read(payload.rate_limits, asTime(line.timestamp));
      else if (payload.type === 'task_complete' && payload.error) thread.failure = readFailure(payload.error);
      else if (line.type === 'session_meta' && payload.id === thread.id) {
        host.emit({ type: 'conversation', conversation: thread.id, parent: asString(payload.parent_thread_id) });
      }
    }
  };
}
