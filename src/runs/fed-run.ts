import { native } from '../../bridges/native/index.js';
import { readEvent } from '../../bridges/native/read-event.js';
import type { Decision } from '../../protocol/decision.js';
import type { AgentEvent, DecisionRequest } from '../../protocol/events.js';
import type { Experience } from '../../protocol/experience.js';
import type { JsonObject } from '../../protocol/json.js';
import type { Summary } from '../../protocol/summary.js';
import { Connection } from '../supervisor/connection.js';
import { watchDeadlines } from '../supervisor/loop/deadlines.js';
import type { Run } from '../supervisor/loop/run.js';
import type { Ending } from '../supervisor/loop/summarise.js';
import type { RunContext } from './context.js';
import { type OpenOptions, openRun } from './open-run.js';

/** A run of the native protocol whose events come as calls, not as a stream: from a library, HTTP or MCP. */
export interface FedRun {
  run: Run;
  /** A bad field is dropped with a warning. */
  emit(event: AgentEvent | JsonObject): void;
  decide(request?: DecisionRequest | JsonObject): Promise<Decision>;
  fetch(experience: unknown): Experience | undefined;
  close(ending?: Ending): Promise<Summary>;
}

export async function openFedRun(context: RunContext, options: OpenOptions): Promise<FedRun> {
  const run = await openRun(context, options);
  const { cwd, env } = context;
  const { checkers } = context.settings;
  const connection = new Connection(run, { bridges: [], cwd, env, checkers, answers: true, reply: () => true });
  connection.observeWith(native);
  const deadlines = watchDeadlines(run);

  return {
    run,
    emit(event) {
      deadlines.touch();
      connection.guard.object({ ...event, aac: 1 });
    },
    async decide(request = {}) {
      deadlines.touch();
      const checked = readEvent({ ...request, type: 'decide' }, connection.host);
      return connection.ask(checked?.type === 'decide' ? checked : {});
    },
    fetch(experience) {
      deadlines.touch();
      connection.guard.object({ aac: 1, type: 'fetch', experience });
      return typeof experience === 'string' ? run.fetchable.get(experience) : undefined;
    },
    close(ending = { exitCode: null }) {
      deadlines.cancel();
      connection.close();
      return run.finish(ending);
    },
  };
}
