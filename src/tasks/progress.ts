import type { Board } from '../view/board.js';
import { proofText } from './proof/proof.js';
import type { Attempt, TaskState } from './state.js';
import { decisive } from './verifiers/checks.js';

/** Keeps a board's list of attempts, over any number of tasks. */
export class Progress {
  readonly #owners = new Map<Attempt, TaskState>();
  #isClosed = false;

  constructor(
    readonly board: Board,
    readonly quiet: boolean,
  ) {}

  update(state: TaskState): void {
    for (const attempt of state.attempts) this.#owners.set(attempt, state);
    const rows = [...this.#owners].map(([attempt, owner]) => {
      const label = attemptLabel(owner, attempt);
      const cost = attempt.summary?.cost;
      if (attempt.kind === 'review' && attempt.ended_at !== null) {
        const [found] = attempt.evidence;
        if (found) return { label, cost, verdict: found.verdict, detail: found.detail };
        return { label, cost, verdict: 'INCONCLUSIVE' as const, detail: 'advice for the next attempt' };
      }
      if (attempt.verdict === null) return { label, cost, detail: attempt.commit ? 'verifying' : 'working' };
      return {
        label,
        cost,
        verdict: attempt.verdict,
        detail: attempt.proof ? proofText(attempt.proof) : decisive(attempt.evidence)?.detail,
      };
    });
    if (rows.length > 0 && !this.#isClosed) this.board.setAttempts(rows);
  }

  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    await this.board.close();
  }
}

export function attemptLabel({ spec }: TaskState, { rung, kind }: Attempt): string {
  const what = rung === null ? kind : kind === 'fresh' ? rung : `${rung} ${kind}`;
  return spec.name === undefined ? what : `${spec.name}: ${what}`;
}
