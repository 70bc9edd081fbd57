import { setTimeout as sleep } from 'node:timers/promises';
import type { Decision } from '../../../protocol/decision.js';
import type { ControllerConfig } from '../../controller/config.js';
import type { LogEvent } from '../../controller/log.js';
import { stepCount } from '../../controller/state.js';
import type { RunLog } from '../../store/retention/run-log.js';
import type { Run } from '../../supervisor/loop/run.js';

const COMPARED = ['action', 'resource', 'reason', 'message', 'veto'] as const;

export interface Difference {
  /** The event's place in the run, from 1. */
  event: number;
  step: number;
  spent_usd: number;
  /** Null where no decision was made. */
  recorded: Decision | null;
  replayed: Decision | null;
}

export interface Comparison {
  of_run: string;
  compared: number;
  differences: Difference[];
}

/**
 * Feeds a run's log to another run, which has its own settings and policy, and compares their decisions event by event.
 * The agent's side stays as it was recorded. `speed` 1 is the recorded pace; without it, it is instant.
 */
export async function rerun(run: Run, config: ControllerConfig, log: RunLog, speed?: number): Promise<Comparison> {
  const comparison: Comparison = { of_run: log.run, compared: 0, differences: [] };
  let [place, hasNewIdleLimit, hasStopped] = [0, false, false];
  for (const { event, decision: recorded } of log.entries) {
    place += 1;
    if (speed !== undefined && run.state.now > 0) await sleep(Math.max(0, event.ts - run.state.now) / speed);
    if (event.type === 'start') {
      hasNewIdleLimit = config.limits.max_idle !== event.config.limits.max_idle;
      run.setRecordedTime(event.ts);
      // Starting looks the models' prices up, and the log already has those of its own models.
      if (modelsOf(config) === modelsOf(event.config)) run.append({ ...event, config });
      else run.start();
      continue;
    }
    const replayed = (hasNewIdleLimit ? passTime(run, event) : undefined) ?? run.append(event)?.decision;
    hasStopped ||= recorded?.action === 'STOP';
    if (recorded || replayed) comparison.compared += 1;
    if (COMPARED.some((field) => recorded?.[field] !== replayed?.[field])) {
      const where = { event: place, step: stepCount(run.state), spent_usd: run.state.meter.usd };
      comparison.differences.push({ ...where, recorded: recorded ?? null, replayed: replayed ?? null });
    }
    // A run that was stopped goes on to log its last words. One that would have been stopped has none.
    if (run.state.stop && (!hasStopped || comparison.differences.length > 0)) break;
  }
  return comparison;
}

function modelsOf({ ladder, models, fallback_models, default_model }: ControllerConfig): string {
  return JSON.stringify([ladder, models, fallback_models, default_model]);
}

/** The log has a tick only where the run's own limit needed one. */
function passTime(run: Run, event: LogEvent): Decision | undefined {
  const { ts } = event;
  const idle_ms = ts - run.state.now - (event.type === 'suspended' ? event.ms : 0);
  const isDue = idle_ms >= (run.state.config.limits.max_idle ?? Infinity);
  return isDue ? run.append({ type: 'tick', idle_ms, ts })?.decision : undefined;
}
