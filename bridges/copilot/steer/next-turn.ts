import { randomUUID } from 'node:crypto';
import { parseRung } from '../../../protocol/rungs.js';
import { within } from '../../kit/hook-program.js';
import type { CopilotSession } from './extension-api.js';

const PATIENCE_MS = 60_000;

/**
 * Arranges a turn after the current one, because Copilot changes its model only between turns. `copilot -p` may exit in
 * that gap even with a prompt in its queue, but it waits for a task, so one is open until the new turn has begun.
 */
export async function arrangeTurn(session: CopilotSession, prompt: string, rung: string | undefined): Promise<void> {
  const { model, tasks } = session.rpc;
  const work = { type: 'client', clientTaskId: randomUUID(), description: 'aac starts a turn', cancellable: false };
  const { task } = await tasks.register(work);
  const ignore = (): void => undefined;

  async function begin(): Promise<void> {
    await next(session, 'assistant.idle');
    const choice = rung === undefined ? undefined : parseRung(rung);
    // If this fails the work still goes on, and the next reply shows aac on which model.
    if (choice) await model.switchTo({ modelId: choice.model, reasoningEffort: choice.effort }).catch(ignore);
    // A queued prompt would wait for the task.
    await Promise.all([next(session, 'user.message'), session.send({ prompt, mode: 'immediate' })]);
  }

  void within(PATIENCE_MS, begin())
    .finally(() => tasks.update({ id: task.id, sequence: task.sequence + 1, update: { kind: 'completed' } }))
    .catch(ignore);
}

function next(session: CopilotSession, type: string): Promise<void> {
  return new Promise((resolve) => {
    const stopListening = session.on((event) => {
      if (event.type !== type || event.agentId !== undefined) return;
      stopListening();
      resolve();
    });
  });
}
