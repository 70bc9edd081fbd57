import { asObject, asString, asTime, type JsonObject } from '../../../protocol/json.js';
import { GrowingFile } from '../../kit/growing-file.js';
import type { Emit } from '../decoder.js';
import { readFailure } from '../failures.js';
import { PlanUsage } from '../quota.js';
import type { HookedThread } from './hooked-thread.js';

/** Under `exec`, only a thread's log has exit codes by call ID, the plan's usage and a sub-agent's parent. */
export class ThreadLogs {
  private readonly watchers = new Map<string, () => void>();
  private readonly plan: PlanUsage;
  private reading: HookedThread | undefined;

  constructor(private readonly emit: Emit) {
    this.plan = new PlanUsage((event) => {
      if (this.reading) this.reading.hasNews = true;
      emit(event);
    });
  }

  watcher(thread: string): (() => void) | undefined {
    return this.watchers.get(thread);
  }

  watch(thread: HookedThread, file: string, from: 'start' | 'end'): void {
    const tail = new GrowingFile(file);
    if (from === 'end') tail.offset = tail.size;
    this.watchers.set(thread.id, () => {
      this.reading = thread;
      for (const line of tail.read()) this.read(thread, line);
    });
  }

  private read(thread: HookedThread, line: JsonObject): void {
    const payload = asObject(line.payload) ?? {};
    thread.readResult(payload);
    if (payload.type === 'token_count') this.plan.read(payload.rate_limits, asTime(line.timestamp));
    else if (payload.type === 'task_complete' && payload.error) thread.failure = readFailure(payload.error);
    else if (line.type === 'session_meta' && payload.id === thread.id) {
      this.emit({ type: 'conversation', conversation: thread.id, parent: asString(payload.parent_thread_id) });
    }
  }
}
