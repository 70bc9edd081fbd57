import { createWriteStream, openSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import ndjson from 'ndjson';
import type { AgentEvent } from '../../../protocol/events.js';
import type { LogEvent } from '../../controller/log.js';
import { awakeClock } from '../../system/processes/suspension.js';
import { messageOf, SetupError } from '../../system/setup-error.js';
import type { RunObserver } from '../loop/observer.js';
import { type Run, steadyClock } from '../loop/run.js';

export const RECORDING_VERSION = 1;
/** What aac itself knew in a steered run, and a replay cannot work out. */
export const RECORDED_FACTS: ReadonlySet<unknown> = new Set<LogEvent['type']>(['session', 'finding', 'baseline']);
const MAX_QUEUED_BYTES = 16 * 1024 * 1024;

/**
 * A line of the agent's output or input, or an event that cannot be read from those: one from the command line, or
 * any under `--steer`, where hooks supply them.
 */
export type RecordedItem =
  | { out: string }
  | { in: string }
  | { oversize: true }
  | { event: AgentEvent }
  | { fact: LogEvent }
  | { bridge: string; steered: boolean }
  | { exit: number | null; interrupted: boolean };

export type Recorder = (item: RecordedItem) => void;

/** Keeps a run's raw stream, with timing, in a file that only the user can read. */
export function recordRun(run: Run, path: string): Recorder {
  const file = createWriteStream(path, { fd: openOrRefuse(path), highWaterMark: MAX_QUEUED_BYTES });
  const lines = ndjson.stringify();
  const began = awakeClock();
  const written = pipeline(lines, file).catch((error) => run.warn(`cannot write ${path}: ${messageOf(error)}`));
  let isSteered = false;
  const write = (item: object): void =>
    void (lines.writable && lines.write({ ms: Math.round(awakeClock() - began), ...item }));
  const record: Recorder = (item) => {
    if (!('steered' in item)) return write(item);
    isSteered = item.steered;
    const { ladder, warn_at, enforce_stop } = run.state.config;
    write(isSteered ? { ...item, ladder, warn_at, enforce_stop } : item);
  };
  const observer: RunObserver = {
    name: 'recording',
    // A steered session hears from hooks too, so its stream alone would not replay.
    logged({ event, source }) {
      if (isSteered && source) record({ event: source });
      else if (isSteered && RECORDED_FACTS.has(event.type)) record({ fact: event });
    },
    backlog: () =>
      file.writableNeedDrain ? Promise.race([new Promise<void>((r) => file.once('drain', r)), written]) : undefined,
    async finished(summary) {
      record({ exit: summary.exit_code, interrupted: summary.status === 'interrupted' });
      lines.end();
      await written;
    },
  };
  lines.write({ aac_recording: RECORDING_VERSION, started: steadyClock() });
  run.watch(observer);
  return record;
}

function openOrRefuse(path: string): number {
  try {
    return openSync(path, 'w', 0o600);
  } catch (error) {
    throw new SetupError(`--record ${path}: ${messageOf(error)}`);
  }
}
