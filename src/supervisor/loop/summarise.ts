import type { Stop, Summary } from '../../../protocol/summary.js';
import { timeCost } from '../../controller/cost.js';
import { finalStop, fullestQuota } from '../../controller/limits.js';
import { costSummary, talliesByModel } from '../../controller/meter.js';
import type { Recent } from '../../controller/recent.js';
import { createState, runningMs, type State, stepCount } from '../../controller/state.js';
import { createLatencies, type Latencies, latencySummary } from './latency.js';
import type { Lookup } from './price-events.js';

export const NO_FINAL_COUNTS = 'the final counts of some requests never came';

/** All that a run has learned so far. It survives `v8.serialize`, so hooks can carry it between calls. */
export interface RunSnapshot {
  state: State;
  events: number;
  lines: Summary['lines'];
  latencies: Latencies;
  warnings: string[];
  /** The prices that were looked up, which spares a later hook the catalog. */
  lookups?: Recent<Lookup>;
}

/** How the agent's process or stream ended. */
export interface Ending {
  /** Null when aac did not start the agent. */
  exitCode: number | null;
  interrupted?: boolean;
  /** The run could not start, or was refused. */
  failed?: boolean;
  resumeCommand?: string;
  /** Its stop in the user's terms, where the run was given only what was left of a limit. */
  stop?: Stop;
}

export function createSnapshot(): RunSnapshot {
  const lines = { total: 0, foreign: 0, malformed: 0, oversize: 0 };
  return { state: createState(), events: 0, lines, latencies: createLatencies(), warnings: [] };
}

export function summarise(run: string, progress: RunSnapshot, ending: Ending, hourlyRateUsd: number): Summary {
  const { state, lines, latencies, warnings } = progress;
  const { input, cache_read, cache_write, output, reasoning } = state.meter.tokens;
  const gaps = gapsOf(state, ending);
  return {
    run,
    bridge: state.session.bridge,
    understood: state.session.bridge !== 'unknown',
    status: statusOf(state, ending),
    stop_reason: state.stop?.reason ?? null,
    stop: ending.stop ?? finalStop(state),
    exit_code: ending.exitCode,
    conversation: state.mainId ?? null,
    resume_command: ending.resumeCommand,
    duration_ms: Math.max(0, Math.round(runningMs(state))),
    steps: stepCount(state),
    tool_calls: state.toolCalls,
    lines: { ...lines },
    tokens: { input, cache_read, cache_write, output, reasoning, complete: gaps.length === 0 },
    gaps: gaps.length > 0 ? gaps : undefined,
    cost: costSummary(state.meter),
    models: [...new Set(talliesByModel(state.meter).map(([model]) => model))],
    billing: state.offered.billing,
    quota: fullestQuota(state),
    decisions: { ...state.decisions, by_action: { ...state.decisions.by_action } },
    overhead: {
      ...latencySummary(latencies),
      usd: state.overheadUsd + timeCost(latencies.totalMs, hourlyRateUsd),
    },
    warnings: warnings.length > 0 ? [...warnings] : undefined,
  };
}

function statusOf(state: State, { exitCode, interrupted, failed }: Ending): Summary['status'] {
  if (state.stop) return 'stopped';
  if (interrupted) return 'interrupted';
  return failed || (exitCode ?? 0) !== 0 || state.lastEnd?.ok === false ? 'failed' : 'completed';
}

function gapsOf(state: State, ending: Ending): string[] {
  const accounts = [...state.meter.accounts.values()];
  const gaps = [...state.gaps];
  if (gaps.length > 0) return gaps;
  if (accounts.every((account) => account.models.size === 0)) return ['no usage was reported'];
  if (accounts.some((account) => account.provisionalRequests > 0)) return [NO_FINAL_COUNTS];
  const wasCutOff = state.main.turnOpen && (ending.interrupted || (ending.exitCode ?? 0) > 128);
  return wasCutOff ? ['the agent was ended in the middle of a turn'] : [];
}
