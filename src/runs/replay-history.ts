import type { ModelSpend } from '../controller/log.js';
import type { FindBaseline } from '../supervisor/loop/baselines.js';
import type { Run } from '../supervisor/loop/run.js';

/** Stands in for the ledger when several files are replayed together, so that a resumed conversation counts once. */
export function createReplayHistory(): { findBaseline: FindBaseline; add(run: Run): void } {
  const spend = new Map<string, ModelSpend[]>();
  const keyOf = (bridge: string, conversation: string): string => `${bridge}\n${conversation}`;
  return {
    findBaseline: (bridge, conversation) => spend.get(keyOf(bridge, conversation)) ?? [],
    add({ state }) {
      for (const [conversation, { baseline, models }] of state.meter.accounts) {
        const own = [...models].map(([model, tally]) => ({
          model,
          tokens: tally.tokens,
          usd: tally.reportedUsd + tally.estimatedUsd,
        }));
        spend.set(keyOf(state.session.bridge, conversation), [...baseline, ...own]);
      }
    },
  };
}
